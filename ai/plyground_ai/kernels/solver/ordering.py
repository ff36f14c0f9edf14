"""Which move the solver tries first: a weighted sum of what the move does."""

from typing import NamedTuple

from plyground_ai.kernels.grid import UP, Grid, above, begun
from plyground_ai.kernels.jit import inline
from plyground_ai.kernels.solver.boards import SolverBoard

# Keeps every rank positive.
BASE_RANK = 10_000


class Weights(NamedTuple):
    """Learned by scripts/tune_ordering.py, to minimise the nodes searched on random positions."""

    threat: int = 20
    second_threat: int = 12
    even_threat: int = 6
    lowest_threat: int = 46
    forcing: int = 23
    stacked_threats: int = 18
    wastes_threat: int = -72
    nears_threat: int = 48
    on_last_disc: int = 5
    extends_row: int = 22
    extends_diagonal: int = 10
    spoils_row: int = 15
    centre: int = 21
    middle_three: int = 11
    middle_five: int = 10
    bottom_row: int = -9
    high_even_row: int = 19


LEARNED = Weights()
# Learned on 6x6, 8x5 and 6x7.
LEARNED_ELSEWHERE = Weights(2, 22, 7, 46, 60, 39, -91, 47, 9, 24, 10, 20, 22, 12, 8, -11, 14)


class OrderingContext(NamedTuple):
    """What `rank` needs to know about a position, computed once for all of its moves."""

    threats: int
    shadowed: int
    last_cell: int
    own_rows: int
    own_rising: int
    own_falling: int
    their_rows: int


@inline
def survey(
    board: SolverBoard, my_threats: int, their_threats: int, last_cell: int, grid: Grid
) -> OrderingContext:
    empty, across = grid.full ^ board.mine ^ board.theirs, grid.rows + 1
    return OrderingContext(
        my_threats,
        above(my_threats | their_threats, grid),
        last_cell,
        begun(board.mine, empty, across, grid.line),
        begun(board.mine, empty, across + 1, grid.line),
        begun(board.mine, empty, across - 1, grid.line),
        begun(board.theirs, empty, across, grid.line),
    )


@inline
def when(cells: int, weight: int) -> int:
    return weight if cells else 0


@inline
def rank(
    cell: int, threats: int, playable: int, context: OrderingContext, weights: Weights, grid: Grid
) -> int:
    """Rank a move, given the mover's threats and the playable cells after it."""
    new = threats & ~context.threats
    return (
        BASE_RANK
        + when(new, weights.threat)
        + when(new & (new - 1), weights.second_threat)
        + when(new & grid.even_rows, weights.even_threat)
        + when(new & ~context.shadowed, weights.lowest_threat)
        + when(threats & playable, weights.forcing)
        + when(new & (threats >> UP | threats << UP), weights.stacked_threats)
        + when(cell << UP & context.threats, weights.wastes_threat)
        + when(cell << 2 * UP & threats, weights.nears_threat)
        + when(cell & context.last_cell << UP, weights.on_last_disc)
        + when(cell & context.own_rows, weights.extends_row)
        + when(cell & context.own_rising, weights.extends_diagonal)
        + when(cell & context.own_falling, weights.extends_diagonal)
        + when(cell & context.their_rows, weights.spoils_row)
        + when(cell & grid.centre, weights.centre)
        + when(cell & grid.middle_three, weights.middle_three)
        + when(cell & grid.middle_five, weights.middle_five)
        + when(cell & grid.bottom, weights.bottom_row)
        + when(cell & grid.even_rows & ~(3 * grid.bottom), weights.high_even_row)
    )
