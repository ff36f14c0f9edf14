"""Openings. Without them two deterministic bots would repeat one match, and the error bars would lie."""

import random
from collections.abc import Iterator
from itertools import islice

from plyground_games import Game, Position

# Connect Four has some thousands of balanced openings at this length, and tic-tac-toe 24.
_PLIES = {"connect-four": 6, "tic-tac-toe": 2}
# A draw, or a win that needs one of the last two discs.
_MAX_IMBALANCE = {"connect-four": 2}


def openings(game: Game, seed: int, count: int) -> list[tuple[int, ...]]:
    """Return up to `count` distinct, balanced openings. Asking for more only adds to the list."""
    return list(islice(_balanced(game, seed), count))


def _balanced(game: Game, seed: int) -> Iterator[tuple[int, ...]]:
    from plyground_ai.search.solver import solver_for  # Here, so that only a worker loads Numba.

    level = [game.position()]
    for _ in range(_PLIES.get(game.name, 1)):
        level = list(
            {_shape(after): after for each in level for after in map(each.play, each.legal)}.values()
        )
    random.Random(seed).shuffle(level)
    solver, most = solver_for(game), _MAX_IMBALANCE.get(game.name, 0)
    return (each.moves for each in level if not each.outcome and abs(solver.score(each)) <= most)


def _shape(position: Position) -> object:
    """Mirror images are one opening in Connect Four. Tic-tac-toe has too few to spare any."""
    if position.game.name == "connect-four":
        return min(position.rows, tuple(row[::-1] for row in position.rows))
    return position.cells
