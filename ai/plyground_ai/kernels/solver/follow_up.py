"""Results proven without search, by the strategy of always playing on top of the opponent.

Pair off the empty cells of each column from the top. Whoever has just moved can then take the upper
cell of every pair, by answering in the same column. A column may have one playable cell left over,
and those are paired with each other, so we assume the worst: that the opponent gets them all.

With an even number of cells left, as the second player has on the usual board, this always works and
gets the even rows. With an odd number it needs a threat on an odd row. That column is paired from
the threat downwards, and no disc ever lands above the threat.
"""

from plyground_ai.kernels.board import score_at
from plyground_ai.kernels.grid import Grid, above, any_lines, landing
from plyground_ai.kernels.intrinsics import popcount
from plyground_ai.kernels.jit import inline
from plyground_ai.kernels.solver.boards import SolverBoard


@inline
def claimed(after: SolverBoard, own_threats: int, discs: int, grid: Grid) -> int:
    """Return the cells that the side who just moved gets by following up, or 0 if it cannot.

    `after` has `discs` discs, and like every board is seen from the side to move: the opponent.
    """
    playable = landing(after.mine | after.theirs, grid)
    odd_threats = own_threats & ~(grid.even_rows | playable)
    threat = odd_threats & -odd_threats
    top = (grid.full + threat) & grid.bottom << grid.rows  # The carry runs up the threat's column.
    its_column = top - (top >> grid.rows & grid.bottom)
    odd_cells_left = -(grid.columns * grid.rows - discs & 1)
    cells = (grid.even_rows ^ its_column & odd_cells_left) & ~(after.mine | after.theirs | playable)
    return 0 if odd_cells_left & (threat == 0) else cells


@inline
def holds(after: SolverBoard, own_threats: int, discs: int, grid: Grid) -> bool:
    """Return whether following up leaves the opponent no line. Branch-free, so that it vectorises."""
    cells = claimed(after, own_threats, discs, grid)
    left_to_them = grid.full & ~(after.theirs | cells | above(own_threats & cells, grid))
    return (cells != 0) & (any_lines(left_to_them, grid) == 0)


@inline
def guaranteed(after: SolverBoard, own_threats: int, discs: int, grid: Grid) -> int:
    """Return the least that the follower scores, given that following up holds."""
    cells, capacity = claimed(after, own_threats, discs, grid), grid.columns * grid.rows
    sure_threats = own_threats & cells
    if sure_threats == 0:
        return 1 if any_lines(after.theirs | cells, grid) else 0
    # The opponent delays the loss until only the cells under those threats are left, then must play one.
    higher = above(sure_threats, grid)
    never_filled = popcount(higher) + 2 * popcount(sure_threats & ~higher) - 2
    return score_at(capacity, capacity - never_filled)
