"""Alpha-beta: minimax's score, without the moves that cannot change it."""

from plyground_ai.kernels.board import INFINITY, SCRAMBLE, UNIT, Board, lowest, plies, win_in
from plyground_ai.kernels.intrinsics import popcount, words
from plyground_ai.kernels.jit import inline, kernel
from plyground_ai.kernels.minimax import NOT_A_LEAF, leaf_value
from plyground_ai.kernels.workspace import FRAME_WORDS, FRAMES, LEAVES, SETTINGS, STOP, TABLE

TABLE_BITS = SETTINGS
BIT_NUMBER = 0x3F
# The first word of a frame holds the last move that caused a cut-off at that ply.
KILLER, CANDIDATES = 0, 1
KILLER_BONUS = 4


@inline
def slot_of(key: int, address: int) -> int:
    bits = words(address)[TABLE_BITS]
    slot: int = TABLE + 2 * (key * SCRAMBLE >> 64 - bits & (1 << bits) - 1)
    return slot


@inline
def pack(depth: int, lower: int, upper: int, cell: int) -> int:
    return depth << 48 | (lower + INFINITY) << 32 | (upper + INFINITY) << 16 | popcount(cell - 1)


@inline
def probe(board: Board, depth: int, address: int) -> tuple[int, int, int]:
    """Return the table's lower bound, upper bound and best cell for this position.

    Bounds are used only at the depth at which they were stored. A deeper one would be more accurate,
    but then the score would no longer be minimax's.
    """
    work, slot = words(address), slot_of(board.key(), address)
    if work[slot] != board.key():
        return -INFINITY, INFINITY, 0
    entry = work[slot + 1]
    cell = 1 << (entry & BIT_NUMBER)
    if entry >> 48 != depth:
        return -INFINITY, INFINITY, cell
    return (entry >> 32 & 0xFFFF) - INFINITY, (entry >> 16 & 0xFFFF) - INFINITY, cell


@inline
def store(board: Board, entry: int, address: int) -> None:
    work, slot = words(address), slot_of(board.key(), address)
    work[slot] = board.key()
    work[slot + 1] = entry


@inline
def order(board: Board, cells: int, hint: int, frame: int, address: int) -> int:
    """Sort the cells into the frame, most promising first, and return how many there are."""
    work = words(address)
    count = 0
    while cells:
        cell = lowest(cells)
        cells ^= cell
        rank = 2 * UNIT if cell == hint else board.move_priority(cell)
        if cell == work[frame + KILLER]:
            rank += KILLER_BONUS
        candidate = rank << 6 | popcount(cell - 1)
        place = frame + CANDIDATES + count
        while place > frame + CANDIDATES and work[place - 1] < candidate:
            work[place] = work[place - 1]
            place -= 1
        work[place] = candidate
        count += 1
    return count


@kernel
def alphabeta(board: Board, depth: int, alpha: int, beta: int, address: int) -> int:
    """Return the score for the side to move, `depth` plies deep.

    A result at or below alpha is only an upper bound, and one at or above beta a lower bound.
    """
    work = words(address)
    # 1. Leaves are scored exactly as minimax scores them.
    score = leaf_value(board, depth, address)
    if score != NOT_A_LEAF:
        return score
    # 2. A move that loses at once is the worst there is, if the search is deep enough to see it.
    cells = board.safe() if depth > 1 else board.playable()
    if cells == 0:
        work[LEAVES] += 1
        return -UNIT * win_in(board, 2)
    # 3. The same position may have been reached by another order of moves.
    lower, upper, best_cell = probe(board, depth, address)
    if lower >= beta or lower == upper or upper <= alpha:
        work[LEAVES] += 1
        return upper if upper <= alpha else lower
    # 4. Search the first move with the full window, and the others with a null window first (PVS).
    frame = FRAMES + FRAME_WORDS * plies(board)
    best = -INFINITY
    for index in range(order(board, cells, best_cell, frame, address)):
        cell = 1 << (work[frame + CANDIDATES + index] & BIT_NUMBER)
        child, floor = board.play(cell), max(alpha, best)
        ceiling = beta if index == 0 or depth == 1 else floor + 1
        score = -alphabeta(child, depth - 1, -ceiling, -floor, address)
        if ceiling <= score < beta:
            score = -alphabeta(child, depth - 1, -beta, 1 - score, address)
        if work[STOP]:
            return 0
        if score > best:
            best, best_cell = score, cell
        # 5. Beta cut-off: the opponent can already avoid this position, so skip the other moves.
        if best >= beta:
            work[frame + KILLER] = cell
            break
    lower, upper = best if best > alpha else lower, best if best < beta else upper
    store(board, pack(depth, lower, upper, best_cell), address)
    return best
