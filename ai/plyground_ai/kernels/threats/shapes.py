"""What a stone on a cell would make: its shape in each direction, and the threat that those add up to.

The names are those of five in a line. A *four* lacks one stone, whatever the length of a line.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

# An open shape becomes the next open shape with one more stone. An open four can be completed in two places.
DEAD, ONE, TWO, OPEN_TWO, THREE, OPEN_THREE, FOUR, OPEN_FOUR, FIVE = range(SHAPES := 9)
_ONE_STONE_BEFORE = {OPEN_FOUR: OPEN_THREE, FOUR: THREE, OPEN_THREE: OPEN_TWO, THREE: TWO}

# A cell's threat. Two fours win as an open four does, so both are UNSTOPPABLE.
QUIET, THREATENS, THREATENS_TWICE, FORCES, FORCES_AND_THREATENS, UNSTOPPABLE, WINS = range(7)
# A neighbour, as a digit of a code. Beyond the edge, all are blocked.
EMPTY, OWN, BLOCKED = range(3)


@cache
def shapes_by_code(line: int) -> NDArray[np.int8]:
    """Return the shape for each code: the `line` - 1 neighbours on each side, as digits in base 3."""
    reach = line - 1

    @cache
    def shape_of(cells: tuple[int, ...]) -> int:
        windows = [range(start, start + line) for start in range(line)]
        gaps = [
            [index for index in window if cells[index] == EMPTY]
            for window in windows
            if BLOCKED not in cells[window.start : window.stop]
        ]
        if not all(gaps):
            return FIVE
        if completions := {gap[0] for gap in gaps if len(gap) == 1}:
            return OPEN_FOUR if len(completions) > 1 else FOUR
        after = (shape_of((*cells[:index], OWN, *cells[index + 1 :])) for index in set().union(*gaps))
        return max((_ONE_STONE_BEFORE.get(each, ONE) for each in after), default=DEAD)

    neighbours = (digits[::-1] for digits in product(range(3), repeat=2 * reach))
    return np.array([shape_of((*each[:reach], OWN, *each[reach:])) for each in neighbours], dtype=np.int8)


def threat_of(shapes: Sequence[int]) -> int:
    if FIVE in shapes:
        return WINS
    if OPEN_FOUR in shapes or shapes.count(FOUR) > 1:
        return UNSTOPPABLE
    if FOUR in shapes:
        return FORCES_AND_THREATENS if OPEN_THREE in shapes else FORCES
    return (QUIET, THREATENS, THREATENS_TWICE)[min(2, shapes.count(OPEN_THREE))]
