"""The solver's search. It answers one question: does the side to move score at least `target`?"""

from typing import cast

import numpy as np

from plyground_ai.kernels.board import lowest, plies, win_in
from plyground_ai.kernels.connect_four import ConnectFourBoard
from plyground_ai.kernels.grid import ACROSS, COLUMN, FULL, UP, column_of, not_losing, threats
from plyground_ai.kernels.intrinsics import read_like, words
from plyground_ai.kernels.jit import inline, kernel
from plyground_ai.kernels.solver import follow_up, table
from plyground_ai.kernels.solver.book import BOOK_DISCS, MISSING, look_up
from plyground_ai.kernels.solver.layout import BOOK, BOOK_ENTRIES, CODES, LANES, RANKS, THREATS, WEIGHTS
from plyground_ai.kernels.solver.ordering import LEARNED, OrderingContext, rank, survey
from plyground_ai.kernels.workspace import FRAME_WORDS, FRAMES, NODES, STOP

WORST = -99
# Not a plain 0: Numba would compile a second `reach` for that very constant.
UNCODED = cast(int, np.int64(0))


@inline
def threats_after(board: ConnectFourBoard, cell: int) -> int:
    return threats(board.mine | cell, FULL ^ board.mine ^ board.theirs ^ cell)


@inline
def bounds_at_a_glance(board: ConnectFourBoard, cells: int, address: int) -> tuple[int, int]:
    """Return bounds on the score from the safe cells, the cells left, and the book."""
    work, discs = words(address), plies(board)
    if cells == 0:
        return -win_in(board, 2), -win_in(board, 2)
    if discs == BOOK_DISCS and work[BOOK]:
        score = look_up(board, work[BOOK], work[BOOK_ENTRIES])
        if score != MISSING:
            return score, score
    # With two cells or fewer left, and no win at once, both come to 0.
    return min(0, -win_in(board, 4)), win_in(board, 3)


@inline
def examine(
    board: ConnectFourBoard, cells: int, context: OrderingContext, frame: int, address: int
) -> tuple[int, int]:
    """Fill the frame. Return the cells that win next move, and those after which following up holds.

    The loop has no branches, so it compiles to vector instructions that do several columns at once.
    Its length is read from memory, or the compiler would unroll it instead.
    """
    work, discs, weights = words(address), plies(board), read_like(address + 8 * WEIGHTS, LEARNED)
    winning = holding = 0
    for column in range(work[LANES]):
        cell = cells & COLUMN << ACROSS * column
        after, made = board.play(cell), threats_after(board, cell)
        playable = after.playable()
        forced = playable & made
        unstoppable = forced & (forced - 1) | forced & made >> UP | (playable & ~(made >> UP) == 0)
        winning |= cell if unstoppable else 0
        holding |= cell if follow_up.holds(after, made, discs + 1) else 0
        work[frame + THREATS + column] = made
        work[frame + CODES + column] = table.shared_key(after)
        work[frame + RANKS + column] = (
            rank(cell, made, playable, context, weights) << 3 | column if cell else 0
        )
    return winning, holding


@inline
def best_by_following_up(board: ConnectFourBoard, holding: int, frame: int, address: int) -> int:
    best = WORST
    while holding:
        cell = lowest(holding)
        holding ^= cell
        made = words(address)[frame + THREATS + column_of(cell)]
        best = max(best, follow_up.guaranteed(board.play(cell), made, plies(board) + 1))
    return best


@inline
def consult_table(cells: int, discs: int, target: int, frame: int, address: int) -> int:
    """Look each move up in the table, and drop those known to miss the target.

    Return a lower bound if a move is known to reach it, or else the best bound of the dropped moves.
    """
    work, rest = words(address), cells
    while rest:  # Prefetch every bucket before reading any.
        place = frame + CODES + column_of(lowest(rest))
        rest &= rest - 1
        work[place] = table.code_of(work[place])
        table.expect(work[place], discs + 1, address)
    enough = short = WORST
    while cells:
        column = column_of(lowest(cells))
        cells &= cells - 1
        their_lower, their_upper = table.probe(work[frame + CODES + column], discs + 1, address)
        fails = -their_lower < target
        enough = max(enough, -their_upper)
        short = max(short, -their_lower if fails else WORST)
        work[frame + RANKS + column] = 0 if fails else work[frame + RANKS + column]
    return enough if enough >= target else short


@inline
def take_next(frame: int, address: int) -> int:
    """Remove the highest-ranked column from the frame and return it, or -1 if none is left."""
    work, top = words(address), 0
    for column in range(7):
        top = max(top, work[frame + RANKS + column])
    work[frame + RANKS + (top & 7)] = 0
    return top & 7 if top else -1


# Numba cannot cache mutual recursion, so every step that recurses is in this one function.
@kernel
def reach(  # noqa: C901
    board: ConnectFourBoard,
    target: int,
    my_threats: int,
    their_threats: int,
    last_cell: int,
    code: int,
    address: int,
) -> int:
    """Return a lower bound on the score if it reaches the target, or else an upper bound below it.

    The side to move must not be able to win at once. `code` is the position's hash, or UNCODED.
    """
    work, discs = words(address), plies(board)
    started = work[NODES]
    work[NODES] += 1
    # 1. Only moves that do not lose at once count, and the cells left limit the score.
    cells = not_losing(board.playable(), their_threats)
    lower, upper = bounds_at_a_glance(board, cells, address)
    if lower >= target or upper < target or work[STOP]:
        return lower if lower >= target else upper

    if cells & (cells - 1) == 0:
        # 2. A forced move is played without ordering, and without a look at the table.
        after, made = board.play(cells), threats_after(board, cells)
        if follow_up.holds(after, made, discs + 1):
            best = follow_up.guaranteed(after, made, discs + 1)
            if best >= target:
                return best
        best = -reach(after, 1 - target, their_threats & ~cells, made, cells, UNCODED, address)
    else:
        if code == UNCODED:
            code = table.code_of(table.shared_key(board))
            table.expect(code, discs, address)
        # 3. Look one move ahead for a double threat, or a result by following up.
        frame = FRAMES + FRAME_WORDS * discs
        winning, holding = examine(
            board, cells, survey(board, my_threats, their_threats, last_cell), frame, address
        )
        best = upper if winning else best_by_following_up(board, holding, frame, address)
        if best >= target or upper - 1 < target:
            return best if best >= target else upper - 1
        # 4. Look up this position, and its children, in the transposition table.
        known_lower, known_upper = table.probe(code, discs, address)
        lower, upper = max(lower, known_lower), min(upper, known_upper)
        if lower >= target or upper < target:
            return lower if lower >= target else upper
        best = consult_table(cells, discs, target, frame, address)
        # 5. Search the remaining moves, highest rank first, until one reaches the target.
        while best < target:
            column = take_next(frame, address)
            if column < 0:
                break
            cell = cells & COLUMN << ACROSS * column
            made, next_code = work[frame + THREATS + column], work[frame + CODES + column]
            reply = reach(board.play(cell), 1 - target, their_threats & ~cell, made, cell, next_code, address)
            best = max(best, -reply)

    if code != UNCODED and not work[STOP]:
        lower, upper = (best, upper) if best >= target else (lower, best)
        table.store(code, discs, lower, upper, work[NODES] - started, address)
    return best
