"""Openings. Without them two deterministic bots would repeat one match, and the error bars would lie."""

import os
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from plyground_ai import choose
from plyground_games import BadInput, Game, Position, format_moves, game_named
from plyground_games.formats.encoding import as_text
from plyground_games.formats.files import records_in
from plyground_games.formats.move_strings import MoveParser
from plyground_games.formats.text import LineError

MAX_FILE_BYTES = 4 * 1024 * 1024
# Connect Four has some thousands of balanced openings at this length, and tic-tac-toe 24.
_PLIES = {"connect-four": 6, "tic-tac-toe": 2}
# A draw, or a win that needs one of the last two discs.
_MAX_IMBALANCE = {"connect-four": 2}
_BATCH, _MOST_REPEATS, _SOLVED_CELLS = 32, 500, 16


def openings(game: Game, seed: int, count: int) -> list[tuple[int, ...]]:
    """Return up to `count` distinct, balanced openings. Asking for more only adds to the list."""
    return list(islice((_balanced if game.is_usual else _least_lopsided)(game, seed), count))


def openings_for(setting: str, game: Game, seed: int, count: int) -> list[tuple[int, ...]]:
    """`setting` is `balanced`, `none`, or a file."""
    if setting == "none":
        return [()] * count
    return openings(game, seed, count) if setting == "balanced" else openings_in(setting, game.name)[:count]


def openings_in(file: str, game: str) -> list[tuple[int, ...]]:
    """Read one move string a line, as `import` does. Raises BadInput."""
    rules, found = game_named(game), dict[tuple[int, ...], None]()
    try:
        with Path(file).open("rb") as content:
            if content.seek(0, os.SEEK_END) > MAX_FILE_BYTES:
                raise BadInput(f"A file of openings has at most {MAX_FILE_BYTES:,} bytes.")
            content.seek(0)
            for record in records_in(as_text(content), MoveParser(rules, base=1)):
                if isinstance(record, LineError):
                    raise record
                if record.game != game or record.position.outcome:
                    raise BadInput(
                        f"{format_moves(record.moves, rules)} is no unfinished position of {rules.title}."
                    )
                found[record.moves] = None
    except OSError as error:
        raise BadInput(
            f"--openings is balanced, none or a file. Cannot read {file}: {error.strerror}."
        ) from None
    except BadInput as error:
        raise BadInput(f"{file}: {error}") from None
    if not found:
        raise BadInput(f"{file} holds no opening.")
    return list(found)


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
