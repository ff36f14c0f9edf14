"""Openings. Without them two deterministic bots would repeat one match, and the error bars would lie."""

import random
from collections.abc import Iterator
from itertools import islice

from plyground_ai import choose
from plyground_games import Game, Position

# Connect Four has some thousands of balanced openings at this length, and tic-tac-toe 24.
_PLIES = {"connect-four": 6, "tic-tac-toe": 2}
# A draw, or a win that needs one of the last two discs.
_MAX_IMBALANCE = {"connect-four": 2}
_BATCH, _MOST_REPEATS, _SOLVED_CELLS = 32, 500, 16


def openings(game: Game, seed: int, count: int) -> list[tuple[int, ...]]:
    """Return up to `count` distinct, balanced openings. Asking for more only adds to the list."""
    return list(islice((_balanced if game.is_usual else _least_lopsided)(game, seed), count))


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


def _least_lopsided(game: Game, seed: int) -> Iterator[tuple[int, ...]]:
    """On another board, yield the most even quarter of each batch of random openings."""
    drawn = _random_openings(game, random.Random(seed))
    while batch := list(islice(drawn, _BATCH)):
        yield from (each.moves for each in sorted(batch, key=_imbalance)[: -(-len(batch) // 4)])


def _random_openings(game: Game, rng: random.Random) -> Iterator[Position]:
    """Yield distinct ones until they run out. Where nothing falls, they keep near the middle."""
    plies = 2 if game.max_plies <= _SOLVED_CELLS else 4

    def is_central(move: int) -> bool:
        row, column = divmod(move - 1, game.columns)
        return abs(2 * row + 1 - game.rows) <= 4 and abs(2 * column + 1 - game.columns) <= 4

    seen, repeats = set[object](), 0
    while repeats < _MOST_REPEATS:
        position = game.position()
        for _ in range(plies):
            moves = [move for move in position.legal if game.move_word == "column" or is_central(move)]
            position = position.play(rng.choice(moves))
        repeats = repeats + 1 if _shape(position) in seen else 0
        if not repeats:
            seen.add(_shape(position))
            yield position


def _imbalance(position: Position) -> float:
    """By the solver on a small board. Otherwise by two plies' searches, since each favours one side."""
    if position.game.max_plies <= _SOLVED_CELLS:
        return abs(choose("perfect:time=600", position).score or 0)
    deepest = 8 if position.game.highest_move <= 12 else 4
    return abs(sum(choose(f"alphabeta:ply={ply}", position).score or 0 for ply in (deepest - 1, deepest)))


def _shape(position: Position) -> object:
    """Mirror images are one opening in Connect Four. Tic-tac-toe has too few to spare any."""
    if position.game.move_word == "column":
        return min(position.rows, tuple(row[::-1] for row in position.rows))
    return position.cells
