"""A board that always knows, for each empty cell and each side, what a stone there would make.

It lives in a workspace. Cells have a margin around them, so that no step along a line needs a check.
Seats count from 0.
"""

from plyground_ai.kernels.intrinsics import octets, words
from plyground_ai.kernels.jit import inline, kernel, routine
from plyground_ai.kernels.threats.patterns import ATTACK_SHIFT, BLOCK_SHIFT, BOTH_WORTHS, THREAT_SHIFT, URGE
from plyground_ai.kernels.threats.shapes import BLOCKED, OWN, SHAPES
from plyground_ai.kernels.workspace import SETTINGS, TABLE

MARGIN, STRIDE, SIZE = 5, 20, 512
FIRST_CELL = MARGIN * STRIDE + MARGIN
STEPS = (1, STRIDE - 1, STRIDE, STRIDE + 1)
# A stone sees this far along a line, and END is past the last cell. The two tables are addresses.
REACH, END, SHAPE_TABLE, VALUE_TABLE, PLIES, HASH, NODE_LIMIT, BEST_CELL = range(SETTINGS, SETTINGS + 8)
# A proof must end by this ply.
LAST_PLY = BEST_CELL + 1
# By seat: both worths of all empty cells, and how many of them have each threat.
TOTALS = LAST_PLY + 1
COUNTS = TOTALS + 2
# The weight in a code of each neighbour, from the furthest behind to the furthest ahead.
WEIGHTS = COUNTS + 2 * 8
# By cell, and then by seat and direction. A cell that is taken or off the board has the value 0.
VALUES = TABLE
CODES = VALUES + 2 * SIZE
KEYS = CODES + 8 * SIZE
# Each ply lists its candidate moves in a frame of its own.
FRAMES, FRAME_WORDS = KEYS + 2 * SIZE, 256
# Two tables, of a key and an entry in each slot: one for proofs, and one for the search.
SLOT_BITS = 18
PROOFS = FRAMES + FRAME_WORDS * 226
SCORES = PROOFS + (2 << SLOT_BITS)
WORDS = SCORES + (2 << SLOT_BITS) - TABLE
CELL_BITS = 9
CELL = (1 << CELL_BITS) - 1


@inline
def threat_at(board: int, cell: int, seat: int) -> int:
    threat: int = words(board)[VALUES + 2 * cell + seat] >> THREAT_SHIFT
    return threat


@inline
def urge_at(board: int, cell: int, seat: int) -> int:
    """Return how promising a move is. That is 0 only for a cell that is not empty."""
    own, other = words(board)[VALUES + 2 * cell + seat], words(board)[VALUES + 2 * cell + 1 - seat]
    return int((own >> ATTACK_SHIFT & URGE) + (other >> BLOCK_SHIFT & URGE))


@inline
def candidate(board: int, cell: int) -> int:
    """Return a move of the side to move as a frame holds it: the more promising, the higher."""
    return urge_at(board, cell, words(board)[PLIES] & 1) << CELL_BITS | cell


@inline
def count(board: int, seat: int, threat: int) -> int:
    cells: int = words(board)[COUNTS + 8 * seat + threat]
    return cells


@inline
def find(board: int, seat: int, threat: int) -> int:
    """Return a cell with this threat. There must be one."""
    cell = FIRST_CELL
    while threat_at(board, cell, seat) != threat:
        cell += 1
    return cell


@inline
def slot_in(table: int, key: int) -> int:
    return table + 2 * (key & (1 << SLOT_BITS) - 1)


@inline
def take_best(board: int, start: int, end: int) -> int:
    """Move the highest of the candidates between two words to the first of them, and return its cell."""
    state, best = words(board), start
    for index in range(start + 1, end):
        if state[index] > state[best]:
            best = index
    state[start], state[best] = state[best], state[start]
    cell: int = state[start] & CELL
    return cell


@inline
def _set_value(board: int, cell: int, seat: int, value: int) -> None:
    state = words(board)
    before = state[VALUES + 2 * cell + seat]
    state[VALUES + 2 * cell + seat] = value
    state[TOTALS + seat] += (value & BOTH_WORTHS) - (before & BOTH_WORTHS)
    state[COUNTS + 8 * seat + (before >> THREAT_SHIFT)] -= 1
    state[COUNTS + 8 * seat + (value >> THREAT_SHIFT)] += 1


@inline
def _revalue(board: int, cell: int) -> None:
    state = words(board)
    for seat in range(2):
        shapes = 0
        for direction in range(4):
            shapes = (
                SHAPES * shapes + octets(state[SHAPE_TABLE])[state[CODES + 8 * cell + 4 * seat + direction]]
            )
        _set_value(board, cell, seat, words(state[VALUE_TABLE])[shapes])


@routine
def _tell_neighbours(board: int, cell: int, seat: int, sign: int) -> None:
    state = words(board)
    state[HASH] ^= state[KEYS + 2 * cell + seat]
    for direction in range(4):
        for offset in range(-state[REACH], state[REACH] + 1):
            neighbour, weight = cell - offset * STEPS[direction], sign * state[WEIGHTS + MARGIN + offset]
            state[CODES + 8 * neighbour + 4 * seat + direction] += OWN * weight
            state[CODES + 8 * neighbour + 4 * (1 - seat) + direction] += BLOCKED * weight
            if state[VALUES + 2 * neighbour]:
                _revalue(board, neighbour)


@inline
def place(board: int, cell: int) -> None:
    """Put down a stone of the side to move."""
    _set_value(board, cell, 0, 0)
    _set_value(board, cell, 1, 0)
    _tell_neighbours(board, cell, words(board)[PLIES] & 1, 1)
    words(board)[PLIES] += 1


@inline
def lift(board: int, cell: int) -> None:
    """Take back the last stone."""
    words(board)[PLIES] -= 1
    _tell_neighbours(board, cell, words(board)[PLIES] & 1, -1)
    _revalue(board, cell)


PLACE, LIFT, OPEN = range(3)


@kernel
def change(board: int, cell: int, how: int) -> int:
    """For callers in Python. OPEN makes a cell part of the board, once its codes are set."""
    if how == PLACE:
        place(board, cell)
    elif how == LIFT:
        lift(board, cell)
    else:
        _revalue(board, cell)
    return 0
