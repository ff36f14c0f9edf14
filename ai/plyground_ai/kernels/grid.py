"""Connect Four's geometry on a bitboard.

Each column takes seven bits from the bottom up. The seventh stays empty, so that no line wraps
from one column into the next:

     5 12 19 26 33 40 47
     4 11 18 25 32 39 46
     3 10 17 24 31 38 45
     2  9 16 23 30 37 44
     1  8 15 22 29 36 43
     0  7 14 21 28 35 42
"""

from plyground_ai.kernels.intrinsics import popcount
from plyground_ai.kernels.jit import inline

# Shifting by one of these steps to the next cell of a line.
UP, FALLING, ACROSS, RISING = 1, 6, 7, 8

COLUMN = 0b111111
BOTTOM = sum(1 << ACROSS * column for column in range(7))
FULL = BOTTOM * COLUMN
# Rows count from 1 at the bottom.
ODD_ROWS = BOTTOM * 0b010101
EVEN_ROWS = BOTTOM * 0b101010
MIDDLE_ROWS = BOTTOM * 0b001100
CENTRE = COLUMN << 3 * ACROSS
MIDDLE_THREE = CENTRE | CENTRE << ACROSS | CENTRE >> ACROSS
MIDDLE_FIVE = MIDDLE_THREE | CENTRE << 2 * ACROSS | CENTRE >> 2 * ACROSS


@inline
def landing(discs: int) -> int:
    """Return the cell in each column where the next disc would come to rest."""
    return (discs + BOTTOM) & FULL


@inline
def gaps(discs: int, step: int) -> int:
    """Return the cells that would complete four of these discs along one direction."""
    behind = (discs << step) & (discs << 2 * step)
    ahead = (discs >> step) & (discs >> 2 * step)
    return behind & (discs << 3 * step | discs >> step) | ahead & (discs >> 3 * step | discs << step)


@inline
def threats(discs: int, empty: int) -> int:
    """Return the empty cells, playable yet or not, that would complete four of these discs."""
    stacked = (discs << 1) & (discs << 2) & (discs << 3)
    return (stacked | gaps(discs, ACROSS) | gaps(discs, RISING) | gaps(discs, FALLING)) & empty


@inline
def fours(cells: int, step: int) -> int:
    """Return the first cell of each line along one direction that lies wholly in these cells."""
    pairs = cells & cells >> step
    return pairs & pairs >> 2 * step


@inline
def any_fours(cells: int) -> int:
    return fours(cells, UP) | fours(cells, ACROSS) | fours(cells, RISING) | fours(cells, FALLING)


@inline
def begun(discs: int, empty: int, step: int) -> int:
    """Return the cells of the lines along one direction that these discs have begun and can finish."""
    near = discs | discs >> step
    firsts = fours(discs | empty, step) & (near | near >> 2 * step)
    pairs = firsts | firsts << step
    return pairs | pairs << 2 * step


@inline
def mirrored(bits: int) -> int:
    """Swap left and right."""
    lane = 0x7F
    outer = (bits & lane) << 42 | bits >> 42
    middle = (bits & lane << 7) << 28 | bits >> 28 & lane << 7
    inner = (bits & lane << 14) << 14 | bits >> 14 & lane << 14
    return outer | middle | inner | bits & lane << 21


@inline
def column_of(cell: int) -> int:
    return popcount(cell - 1) // ACROSS


@inline
def above(cells: int) -> int:
    """Return every cell that lies higher in its column than one of these."""
    marked = cells | BOTTOM << 6
    return ~(marked ^ (marked - BOTTOM)) & FULL


@inline
def not_losing(playable: int, their_threats: int) -> int:
    """Return the playable cells that block what must be blocked, and uncover no threat."""
    forced = playable & their_threats
    if forced:
        playable = 0 if forced & (forced - 1) else forced
    return playable & ~(their_threats >> UP)
