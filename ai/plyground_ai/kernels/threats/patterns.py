"""What a cell is worth to one side, by its *pattern*: the four shapes that a stone there would make.

Each of a pattern's four values is a sum of weights: one for each shape, and one for each two that cross.
`scripts/fit_threats.py` learns the weights from matches of the search against itself.
"""

import json
from functools import cache
from itertools import combinations, combinations_with_replacement, product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plyground_ai.kernels.threats.shapes import DEAD, FIVE, SHAPES, WINS, threat_of

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
PATTERNS = np.array(list(product(range(SHAPES), repeat=4)))
_LIVE_SHAPES = range(DEAD + 1, FIVE)
TERMS = [*((each,) for each in _LIVE_SHAPES), *combinations_with_replacement(_LIVE_SHAPES, 2)]

# The evaluation adds up what the empty cells are worth to the side that is `moving`, and takes off their
# worth to the one that is `waiting`. So many of its units are one unit of the log odds of winning.
EVALUATION_UNIT = 512
# A move is tried early if its pattern is a good `attack`, or the opponent's there is a good one to `block`.
URGE_UNIT = 48

# A pattern's values and its threat share one word. The two worths have room for their sum over a board.
WAITING_SHIFT, MOVING_SHIFT, ATTACK_SHIFT, BLOCK_SHIFT, THREAT_SHIFT = 0, 20, 40, 50, 60
WORTH, BOTH_WORTHS, URGE = (1 << MOVING_SHIFT) - 1, (1 << ATTACK_SHIFT) - 1, (1 << 10) - 1
# Each value's place, what is added to keep it above 0, and its limit. The two worths' offsets cancel out.
_FIELDS = {
    "waiting": (WAITING_SHIFT, 1024, 4095),
    "moving": (MOVING_SHIFT, 1024, 4095),
    "attack": (ATTACK_SHIFT, 256, URGE),
    "block": (BLOCK_SHIFT, 256, URGE),
}


def terms_by_pattern() -> NDArray[np.int64]:
    """Return how often each of the TERMS occurs in each of the PATTERNS."""
    ordered = np.sort(PATTERNS).T
    groups = {size: list(combinations(ordered, size)) for size in (1, 2)}
    counts = [sum((np.transpose(each) == term).all(axis=1) for each in groups[len(term)]) for term in TERMS]
    return np.transpose(counts)


@cache
def values_by_pattern() -> NDArray[np.int64]:
    """Return the word of each of the PATTERNS. It is never 0."""
    weights, terms = json.loads(WEIGHTS_FILE.read_bytes()), terms_by_pattern()
    values = np.array([threat_of(each) for each in PATTERNS.tolist()], dtype=np.int64) << THREAT_SHIFT
    for name, (shift, offset, limit) in _FIELDS.items():
        values |= np.clip(np.rint(terms @ weights[name]).astype(np.int64) + offset, 1, limit) << shift
    # Five in a line needs no weights. Even a side that has lost should block it.
    values[values >> THREAT_SHIFT == WINS] |= URGE << ATTACK_SHIFT | URGE << BLOCK_SHIFT
    return values
