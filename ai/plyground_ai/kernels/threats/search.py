"""Alpha-beta over only the most promising cells, which follows forcing lines past its depth.

Since it leaves moves out, its wins and losses are opinions. `proof.py` has the certain ones.
"""

from plyground_ai.kernels.intrinsics import words
from plyground_ai.kernels.jit import inline, kernel
from plyground_ai.kernels.threats.board import (
    CELL,
    CELL_BITS,
    END,
    FIRST_CELL,
    FRAME_WORDS,
    FRAMES,
    HASH,
    PLIES,
    SCORES,
    TOTALS,
    candidate,
    count,
    find,
    lift,
    place,
    slot_in,
    take_best,
    threat_at,
    urge_at,
)
from plyground_ai.kernels.threats.patterns import MOVING_SHIFT, WORTH
from plyground_ai.kernels.threats.proof import CONNECTED, prove
from plyground_ai.kernels.threats.shapes import FORCES, FORCES_AND_THREATENS, UNSTOPPABLE, WINS
from plyground_ai.kernels.workspace import LEAVES, NODES, STOP

# A win scores this, less the ply at which it comes.
WIN = 100_000
UNDECIDED = -2 * WIN
# Depth is counted in quarter plies. An answer to an open three takes two, and a block of a four none.
PLY, DEFENCE_DEPTH = 4, 2
# Of the quiet moves, so many are searched: some, more for each ply left, and most while all have lost.
LEAST_WIDTH, WIDTH_BY_PLY, WIDTH_WHEN_LOST = 6, 5, 30
# A quiet move loses a quarter ply for each move before it, and after so many moves a whole ply more.
FULL_DEPTH_MOVES = 2
# A quiet node is cut off if its evaluation is so far above or below the window, for each quarter ply left.
MARGIN_ABOVE, MARGIN_BELOW = 80, 150
LONGEST_CHAIN_OF_FOURS = 10
_HINT_RANK, _OFFSET = 1 << 20, 1 << 19
_LOWER, _UPPER = 1, 2


@inline
def tactical_score(board: int) -> int:
    """Return the score if one side wins by fours, or else UNDECIDED."""
    plies = words(board)[PLIES]
    mover = plies & 1
    if count(board, 1 - mover, WINS) > 1 and not count(board, mover, WINS):
        return int(plies + 2 - WIN)
    if count(board, 1 - mover, WINS) and not count(board, mover, WINS):
        return UNDECIDED
    fours = count(board, mover, FORCES) + count(board, mover, FORCES_AND_THREATENS)
    if fours or count(board, mover, UNSTOPPABLE) or count(board, mover, WINS):
        to_win = prove(board, mover, LONGEST_CHAIN_OF_FOURS, 0, CONNECTED)
        if to_win:
            return int(WIN - plies - to_win)
    return UNDECIDED


@inline
def evaluate(board: int) -> int:
    state = words(board)
    mover = state[PLIES] & 1
    return int((state[TOTALS + mover] >> MOVING_SHIFT) - (state[TOTALS + 1 - mover] & WORTH))


@inline
def is_futile(standing: int, depth: int, alpha: int, beta: int) -> bool:
    """Whether so little depth is left that a search would hardly bring this evaluation to a null window."""
    is_outside = standing - MARGIN_ABOVE * depth >= beta or standing + MARGIN_BELOW * depth <= alpha
    return is_outside and beta - alpha == 1 and abs(beta) < WIN // 2


@inline
def width_of(depth: int, best: int) -> int:
    width = LEAST_WIDTH + WIDTH_BY_PLY * depth // PLY
    return width if best > -WIN // 2 else max(width, WIDTH_WHEN_LOST)


@inline
def list_moves(board: int, depth: int, hint: int, frame: int) -> int:
    """Write the mover's candidates into a frame, and return where they end."""
    state = words(board)
    mover, end = state[PLIES] & 1, frame
    if count(board, 1 - mover, WINS):
        state[frame] = find(board, 1 - mover, WINS)
        return frame + 1
    must_defend = count(board, 1 - mover, UNSTOPPABLE)
    for cell in range(FIRST_CELL, state[END]):
        defends = threat_at(board, cell, 1 - mover) >= FORCES or (
            depth > 0 and threat_at(board, cell, mover) >= FORCES
        )
        if urge_at(board, cell, mover) and (defends or not must_defend):
            state[end] = _HINT_RANK << CELL_BITS | cell if cell == hint else candidate(board, cell)
            end += 1
    return end


@inline
def recall(board: int, depth: int, alpha: int, beta: int) -> tuple[int, int]:
    """Return the table's score if that settles this node, and its best cell."""
    state = words(board)
    slot = slot_in(SCORES, state[HASH])
    if state[slot] != state[HASH]:
        return UNDECIDED, 0
    entry = state[slot + 1]
    score, bounds = (entry >> 32) - _OFFSET, entry >> 24
    is_lower, is_upper = bounds & _LOWER != 0, bounds & _UPPER != 0
    settles = (is_lower and is_upper) or (is_lower and score >= beta) or (is_upper and score <= alpha)
    return score if settles and entry >> 16 & 0xFF >= depth else UNDECIDED, entry & CELL


@inline
def remember(board: int, depth: int, score: int, bounds: int, cell: int) -> None:
    state = words(board)
    slot = slot_in(SCORES, state[HASH])
    state[slot] = state[HASH]
    state[slot + 1] = (score + _OFFSET) << 32 | bounds << 24 | min(max(depth, 0), 0xFF) << 16 | cell


@kernel
def search(board: int, depth: int, alpha: int, beta: int) -> int:
    """Return the score for the side to move, or a bound on it outside the window."""
    state = words(board)
    state[NODES] += 1
    mover = state[PLIES] & 1
    # 1. A chain of fours is followed to its end, whatever the depth.
    score = tactical_score(board)
    if score != UNDECIDED:
        return score
    # 2. Only a quiet position is evaluated.
    cost = (
        0 if count(board, 1 - mover, WINS) else DEFENCE_DEPTH if count(board, 1 - mover, UNSTOPPABLE) else PLY
    )
    is_quiet = cost == PLY
    if is_quiet and (depth <= 0 or is_futile(evaluate(board), depth, alpha, beta)):
        state[LEAVES] += 1
        return evaluate(board)
    score, best_cell = recall(board, depth, alpha, beta)
    if score != UNDECIDED:
        return score
    # 3. The first move gets the full window. A later one is searched again if it turns out better.
    frame = FRAMES + FRAME_WORDS * state[PLIES]
    end = list_moves(board, depth, best_cell, frame)
    best = -WIN if end > frame else 0
    for tried in range(end - frame):
        if is_quiet and tried >= width_of(depth, best):
            break
        cell, floor = take_best(board, frame + tried, end), max(alpha, best)
        reduction = PLY * (tried >= FULL_DEPTH_MOVES) + tried if is_quiet else 0
        place(board, cell)
        score = -search(board, depth - cost - reduction, -floor - 1, -floor) if tried else floor + 1
        if score > floor and (not tried or reduction or score < beta):
            score = -search(board, depth - cost, -beta, -floor)
        lift(board, cell)
        if state[STOP]:
            return 0
        if score > best:
            best, best_cell = score, cell
        if best >= beta:
            break
    remember(board, depth, best, _LOWER * (best > alpha) | _UPPER * (best < beta), best_cell)
    return best
