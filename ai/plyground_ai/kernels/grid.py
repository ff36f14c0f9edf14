"""Connect Four's geometry on a bitboard, for any board that fits one.

Each column takes a bit for each row, from the bottom up, and one more. That stays empty, so that no
line wraps from one column into the next. On the usual board:

     5 12 19 26 33 40 47
     4 11 18 25 32 39 46
     3 10 17 24 31 38 45
     2  9 16 23 30 37 44
     1  8 15 22 29 36 43
     0  7 14 21 28 35 42
"""

from typing import NamedTuple

from plyground_ai.kernels.intrinsics import popcount
from plyground_ai.kernels.jit import inline

WORD_BITS = 64


class Grid(NamedTuple):
    """A board's sizes and masks. `even_rows` count from the top row's, which is even on the usual board."""

    columns: int
    rows: int
    line: int
    bottom: int
    full: int
    even_rows: int
    centre: int
    middle_three: int
    middle_five: int


def grid_of(columns: int, rows: int, line: int) -> Grid:
    column, feet = (1 << rows) - 1, [1 << (rows + 1) * index for index in range(columns)]
    even = sum(1 << row for row in range(rows - 1, -1, -2))
    middles = [
        column * sum(foot for index, foot in enumerate(feet) if abs(2 * index + 1 - columns) <= width)
        for width in (1, 3, 5)
    ]
    return Grid(columns, rows, line, sum(feet), sum(feet) * column, sum(feet) * even, *middles)


USUAL = grid_of(7, 6, 4)
# Shifting by one of these steps to the next cell of a line. Rows count from 1 at the bottom.
UP, FALLING, ACROSS, RISING = 1, 6, 7, 8
COLUMN = 0b111111
BOTTOM, FULL, EVEN_ROWS, CENTRE, MIDDLE_THREE, MIDDLE_FIVE = USUAL[3:]
ODD_ROWS = FULL ^ EVEN_ROWS
MIDDLE_ROWS = BOTTOM * 0b001100


@inline
def landing(discs: int, grid: Grid = USUAL) -> int:
    """Return the cell in each column where the next disc would come to rest."""
    return (discs + grid.bottom) & grid.full


@inline
def spread(firsts: int, step: int, line: int) -> int:
    """Return the cells of the lines along one direction that begin at these."""
    if line == 4:
        pairs = firsts | firsts << step
        return pairs | pairs << 2 * step
    for _ in range(line - 1):
        firsts |= firsts << step
    return firsts


@inline
def gaps(discs: int, step: int, line: int = 4) -> int:
    """Return cells, of which the empty ones would complete a line of these discs along one direction."""
    if line == 4:
        behind = (discs << step) & (discs << 2 * step)
        ahead = (discs >> step) & (discs >> 2 * step)
        return behind & (discs << 3 * step | discs >> step) | ahead & (discs >> 3 * step | discs << step)
    whole, one_short = -1, 0
    for _ in range(line):
        whole, one_short = whole & discs, one_short & discs | whole & ~discs
        discs >>= step
    return spread(one_short, step, line)


@inline
def threats(discs: int, empty: int, grid: Grid = USUAL) -> int:
    """Return the empty cells, playable yet or not, that would complete a line of these discs."""
    rows, line = grid.rows, grid.line
    stacked = (discs << 1) & (discs << 2) & (discs << 3) if line == 4 else gaps(discs, UP, line)
    return (
        stacked | gaps(discs, rows, line) | gaps(discs, rows + 1, line) | gaps(discs, rows + 2, line)
    ) & empty


@inline
def lines_in(cells: int, step: int, line: int = 4) -> int:
    """Return the first cell of each line along one direction that lies wholly in these cells."""
    if line == 4:
        pairs = cells & cells >> step
        return pairs & pairs >> 2 * step
    for _ in range(line - 1):
        cells &= cells >> step
    return cells


@inline
def any_lines(cells: int, grid: Grid) -> int:
    rows, line = grid.rows, grid.line
    diagonals = lines_in(cells, rows, line) | lines_in(cells, rows + 2, line)
    return lines_in(cells, UP, line) | lines_in(cells, rows + 1, line) | diagonals


@inline
def begun(discs: int, empty: int, step: int, line: int) -> int:
    """Return the cells of the lines along one direction that these discs have begun and can finish."""
    if line == 4:
        near = discs | discs >> step
        return spread(lines_in(discs | empty, step) & (near | near >> 2 * step), step, line)
    return spread(lines_in(discs | empty, step, line) & ~lines_in(empty, step, line), step, line)


@inline
def mirrored(bits: int, grid: Grid = USUAL) -> int:
    """Swap left and right."""
    across, swapped = grid.rows + 1, 0
    for _ in range(grid.columns):
        swapped = swapped << across | bits & (1 << across) - 1
        bits >>= across
    return swapped


@inline
def column_of(cell: int, grid: Grid = USUAL) -> int:
    return popcount((cell - 1) & grid.bottom << grid.rows)


@inline
def above(cells: int, grid: Grid = USUAL) -> int:
    """Return every cell that lies higher in its column than one of these."""
    marked = cells | grid.bottom << grid.rows
    return ~(marked ^ (marked - grid.bottom)) & grid.full


@inline
def not_losing(playable: int, their_threats: int) -> int:
    """Return the playable cells that block what must be blocked, and uncover no threat."""
    forced = playable & their_threats
    if forced:
        playable = 0 if forced & (forced - 1) else forced
    return playable & ~(their_threats >> UP)
