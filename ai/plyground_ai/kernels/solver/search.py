"""The solver's search. It answers one question: does the side to move score at least `target`?"""

from typing import cast

import numpy as np

from plyground_ai.kernels.bitboard import lowest
from plyground_ai.kernels.board import score_at
from plyground_ai.kernels.grid import UP, WORD_BITS, Grid, column_of, landing, mirrored, not_losing, threats
from plyground_ai.kernels.intrinsics import popcount, read_like, words
from plyground_ai.kernels.jit import inline, kernel
from plyground_ai.kernels.solver import follow_up, table
from plyground_ai.kernels.solver.boards import SolverBoard
from plyground_ai.kernels.solver.book import BOOK_DISCS, MISSING, look_up
from plyground_ai.kernels.solver.layout import (
    BOOK,
    BOOK_ENTRIES,
    CODES,
    FRAME_WORDS,
    LANES,
    RANKS,
    SHARED_BELOW,
    THREATS,
    WEIGHTS,
)
from plyground_ai.kernels.solver.ordering import LEARNED, OrderingContext, rank, survey
from plyground_ai.kernels.workspace import NODES, STOP

WORST = -99
# Not a plain 0: Numba would compile a second `reach` for that very constant.
UNCODED = cast(int, np.int64(0))
# A frame's rank ends in its column. A move that another thread is searching gets the lowest rank.
COLUMN_BITS, COLUMN, DEFERRED = 4, 0xF, 1


@inline
def threats_after(board: SolverBoard, cell: int, grid: Grid) -> int:
    return threats(board.mine | cell, grid.full ^ board.mine ^ board.theirs ^ cell, grid)


@inline
def in_column(cells: int, column: int, grid: Grid) -> int:
    """Past the last column there are none."""
    return cells & (1 << grid.rows) - 1 << min(WORD_BITS - 1, (grid.rows + 1) * column)


@inline
def code_of(board: SolverBoard, grid: Grid) -> int:
    """Return one code for a position and its mirror image. The carry marks the top of each column."""
    key = board.mine + (board.mine | board.theirs) + grid.bottom
    return table.code_of(min(key, mirrored(key, grid)), grid)


@inline
def bounds_at_a_glance(
    board: SolverBoard, cells: int, discs: int, grid: Grid, address: int
) -> tuple[int, int]:
    """Return bounds on the score from the safe cells, the cells left, and the book."""
    work, capacity = words(address), grid.columns * grid.rows
    if cells == 0:
        return -score_at(capacity, discs + 2), -score_at(capacity, discs + 2)
    if discs == BOOK_DISCS and work[BOOK]:
        score = look_up(board, work[BOOK], work[BOOK_ENTRIES])
        if score != MISSING:
            return score, score
    # With two cells or fewer left, and no win at once, both come to 0.
    return -score_at(capacity, discs + 4), score_at(capacity, discs + 3)


@inline
def examine(
    board: SolverBoard, cells: int, context: OrderingContext, frame: int, grid: Grid, address: int
) -> tuple[int, int]:
    """Fill the frame. Return the cells that win next move, and those after which following up holds.

    The loop has no branches, so it compiles to vector instructions that do several columns at once.
    Its length is read from memory, or the compiler would unroll it instead.
    """
    work, weights = words(address), read_like(address + 8 * WEIGHTS, LEARNED)
    discs, across = board.mine | board.theirs, grid.rows + 1
    # A child's key is this plus its cell, so the board is mirrored only once.
    key = board.theirs + discs + grid.bottom
    mirrored_key = mirrored(key, grid)
    winning = holding = 0
    for column in range(work[LANES]):
        cell = in_column(cells, column, grid)
        after, made = board.play(cell), threats_after(board, cell, grid)
        playable = landing(discs | cell, grid)
        forced = playable & made
        unstoppable = forced & (forced - 1) | forced & made >> UP | (playable & ~(made >> UP) == 0)
        winning |= cell if unstoppable else 0
        holding |= cell if follow_up.holds(after, made, popcount(discs) + 1, grid) else 0
        image = (
            cell
            >> (across * column & WORD_BITS - 1)
            << (across * (grid.columns - 1 - column) & WORD_BITS - 1)
        )
        work[frame + THREATS + column] = made
        work[frame + CODES + column] = min(key + cell, mirrored_key + image)
        ranked = rank(cell, made, playable, context, weights, grid) << COLUMN_BITS | column
        work[frame + RANKS + column] = ranked if cell else 0
    return winning, holding


@inline
def examine_any(
    board: SolverBoard, cells: int, context: OrderingContext, frame: int, grid: Grid, address: int
) -> tuple[int, int]:
    """A line of another length needs loops, which stop vectorising. So four gets a copy with a constant."""
    if grid.line != 4:
        return examine(board, cells, context, frame, grid, address)
    columns, rows, _, bottom, full, even_rows, centre, middle_three, middle_five = grid
    four = Grid(columns, rows, 4, bottom, full, even_rows, centre, middle_three, middle_five)
    return examine(board, cells, context, frame, four, address)


@inline
def best_by_following_up(board: SolverBoard, holding: int, frame: int, grid: Grid, address: int) -> int:
    best, discs = WORST, popcount(board.mine | board.theirs)
    while holding:
        cell = lowest(holding)
        holding ^= cell
        made = words(address)[frame + THREATS + column_of(cell, grid)]
        best = max(best, follow_up.guaranteed(board.play(cell), made, discs + 1, grid))
    return best


@inline
def consult_table(cells: int, discs: int, target: int, frame: int, grid: Grid, address: int) -> int:
    """Look each move up in the table, and drop those known to miss the target.

    Return a lower bound if a move is known to reach it, or else the best bound of the dropped moves.
    """
    work, rest = words(address), cells
    while rest:  # Prefetch every bucket before reading any.
        place = frame + CODES + column_of(lowest(rest), grid)
        rest &= rest - 1
        work[place] = table.code_of(work[place], grid)
        table.expect(work[place], discs + 1, grid, address)
    enough = short = WORST
    while cells:
        column = column_of(lowest(cells), grid)
        cells &= cells - 1
        their_lower, their_upper = table.probe(work[frame + CODES + column], discs + 1, grid, address)
        fails = -their_lower < target
        enough = max(enough, -their_upper)
        short = max(short, -their_lower if fails else WORST)
        work[frame + RANKS + column] = 0 if fails else work[frame + RANKS + column]
    return enough if enough >= target else short


@inline
def take_next(frame: int, grid: Grid, address: int) -> int:
    """Remove the highest rank from the frame and return it, or 0 if none is left."""
    work, top = words(address), 0
    for column in range(7):
        top = max(top, work[frame + RANKS + column])
    for column in range(7, grid.columns):
        top = max(top, work[frame + RANKS + column])
    work[frame + RANKS + (top & COLUMN)] = 0
    return top


# Numba cannot cache mutual recursion, so every step that recurses is in this one function.
@kernel
def reach(  # noqa: C901
    board: SolverBoard,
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
    work, grid, discs = words(address), board.grid(address), popcount(board.mine | board.theirs)
    started = work[NODES]
    work[NODES] += 1
    # 1. Only moves that do not lose at once count, and the cells left limit the score.
    cells = not_losing(landing(board.mine | board.theirs, grid), their_threats)
    lower, upper = bounds_at_a_glance(board, cells, discs, grid, address)
    if lower >= target or upper < target or work[STOP]:
        return lower if lower >= target else upper

    if cells & (cells - 1) == 0:
        # 2. A forced move is played without ordering, and without a look at the table.
        after, made = board.play(cells), threats_after(board, cells, grid)
        if follow_up.holds(after, made, discs + 1, grid):
            best = follow_up.guaranteed(after, made, discs + 1, grid)
            if best >= target:
                return best
        best = -reach(after, 1 - target, their_threats & ~cells, made, cells, UNCODED, address)
    else:
        if code == UNCODED:
            code = code_of(board, grid)
            table.expect(code, discs, grid, address)
        # 3. Look one move ahead for a double threat, or a result by following up.
        frame, context = -FRAME_WORDS * (discs + 1), survey(board, my_threats, their_threats, last_cell, grid)
        winning, holding = examine_any(board, cells, context, frame, grid, address)
        best = upper if winning else best_by_following_up(board, holding, frame, grid, address)
        if best >= target or upper - 1 < target:
            return best if best >= target else upper - 1
        # 4. Look up this position, and its children, in the transposition table.
        known_lower, known_upper = table.probe(code, discs, grid, address)
        lower, upper = max(lower, known_lower), min(upper, known_upper)
        if lower >= target or upper < target:
            return lower if lower >= target else upper
        best = consult_table(cells, discs, target, frame, grid, address)
        # 5. Search the remaining moves, highest rank first, until one reaches the target.
        takes_turns = False
        while best < target:
            ranked = take_next(frame, grid, address)
            if ranked == 0:
                break
            column = ranked & COLUMN
            cell = in_column(cells, column, grid)
            made, next_code = work[frame + THREATS + column], work[frame + CODES + column]
            if takes_turns:
                # 6. Threads search the first move together, and share out the others (ABDADA).
                known_lower, known_upper = table.probe(code, discs, grid, address)
                if known_lower >= target or known_upper < target:
                    return known_lower if known_lower >= target else known_upper
                busy = words(table.busy_slot(next_code, address))
                if busy[0] == next_code and ranked >> COLUMN_BITS != DEFERRED:
                    work[frame + RANKS + column] = DEFERRED << COLUMN_BITS | column
                    continue
                busy[0] = next_code
            reply = reach(board.play(cell), 1 - target, their_threats & ~cell, made, cell, next_code, address)
            if takes_turns:
                words(table.busy_slot(next_code, address))[0] = 0
            best, takes_turns = max(best, -reply), discs < work[SHARED_BELOW]

    if code != UNCODED and not work[STOP]:
        lower, upper = (best, upper) if best >= target else (lower, best)
        table.store(code, discs, lower, upper, work[NODES] - started, grid, address)
    return best
