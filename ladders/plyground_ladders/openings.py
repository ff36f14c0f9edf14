"""Openings. Without them two deterministic bots would repeat one match, and the error bars would lie."""

import os
import random
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from pathlib import Path

import msgspec

from plyground_ai import choose
from plyground_games import BadInput, Game, Position, format_moves, game_named, parse_position
from plyground_games.formats.encoding import as_text
from plyground_games.formats.files import records_in
from plyground_games.formats.move_strings import MoveParser
from plyground_games.formats.text import LineError
from plyground_games.symmetry import key_of

MAX_FILE_BYTES = 4 * 1024 * 1024
# Connect Four's drawn openings of six plies are listed, so that a ladder starts without loading the solver.
# `scripts/list_draws.py` writes the file. Once they run out, longer ones are solved.
LISTED_DRAWS, LISTED_PLIES = Path(__file__).with_name("connect_four_draws.json"), 6
_SOLVED_PLIES = {"connect-four": 8, "tic-tac-toe": 2}
_BATCH, _MOST_REPEATS = 32, 500
# An opening is solved within about a second on so many cells, or more if discs fall in few columns.
_SOLVED_CELLS, _SOLVED_FALLING_CELLS, _NARROW_COLUMNS = 16, 36, 7
# A board on which so many random openings are all decided is taken to have no drawn one.
_MOST_DECIDED = 60

Moves = tuple[int, ...]


class ListedDraws(msgspec.Struct):
    """Of so many `positions_of_length`, those that are `drawn`: the moves of each, by its number."""

    positions: int
    drawn: dict[int, str]


def openings(game: Game, seed: int, count: int) -> list[Moves]:
    """Return up to `count` distinct openings, drawn if that can be proved. More only adds to the list."""
    return openings_for(None, game, seed, count, {})


def openings_for(
    setting: str | None, game: Game, seed: int, count: int, kept: Mapping[int, Moves]
) -> list[Moves]:
    """`setting` is `none`, a file, or else means balanced ones. A ladder's `kept` ones keep their numbers."""
    if setting == "none":
        return [()] * count
    is_file = setting not in (None, "balanced")
    # Tic-tac-toe has five drawn openings. Their mirror images follow, since most bots play those differently.
    shape: Callable[[Position], object] = _cells if game.name == "tic-tac-toe" and not is_file else key_of
    seen, found = {shape(game.position(moves)) for moves in kept.values()}, list[Moves]()

    def unseen() -> Iterator[Moves]:
        listed = (
            map(game.position, openings_in(setting or "", game.name)) if is_file else _balanced(game, seed)
        )
        for position in listed:
            if shape(position) not in seen:
                seen.add(shape(position))
                yield position.moves

    new = unseen()
    while (
        len(found) < count
        and (moves := kept[len(found)] if len(found) in kept else next(new, None)) is not None
    ):
        found.append(moves)
    return found


def duplicates_in(file: str, game: Game) -> list[str]:
    """Return those of a file's openings that are an earlier one in another order, or mirrored."""
    firsts: dict[bytes, Moves] = {}
    listed = openings_in(file, game.name)
    return [
        format_moves(each, game)
        for each in listed
        if firsts.setdefault(key_of(game.position(each)), each) != each
    ]


def openings_in(file: str, game: str) -> list[Moves]:
    """Read one move string a line, as `import` does. Raises BadInput."""
    rules, found = game_named(game), dict[Moves, None]()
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


def _balanced(game: Game, seed: int) -> Iterator[Position]:
    if game.name in _SOLVED_PLIES:
        return _drawn_on_a_usual_board(game, seed)
    is_narrow = (
        game.move_word == "column" and game.columns <= _NARROW_COLUMNS and getattr(game, "line", 0) <= 4
    )
    is_solvable = game.max_plies <= (_SOLVED_FALLING_CELLS if is_narrow else _SOLVED_CELLS)
    if is_solvable and any(map(is_drawn, islice(_random_openings(game, random.Random(seed)), _MOST_DECIDED))):
        return filter(is_drawn, _random_openings(game, random.Random(seed)))
    return _least_lopsided(game, seed)


def positions_of_length(game: Game, plies: int) -> list[Position]:
    """Return every unfinished position after so many plies. Only tic-tac-toe keeps its mirror images."""
    shape: Callable[[Position], object] = _cells if game.name == "tic-tac-toe" else key_of
    level = [game.position()]
    for _ in range(plies):
        following = (after for each in level for after in map(each.play, each.legal) if not after.outcome)
        level = list({shape(after): after for after in following}.values())
    return level


def _drawn_on_a_usual_board(game: Game, seed: int) -> Iterator[Position]:
    """Yield every drawn position of each length in a seeded order, but mirror images last."""
    if game.name == "connect-four":
        yield from _listed_draws(game, seed)
    level = positions_of_length(game, _SOLVED_PLIES[game.name])
    shuffled = random.Random(seed).sample(level, len(level))
    firsts = {key_of(each): each for each in reversed(shuffled)}
    yield from filter(is_drawn, sorted(shuffled, key=lambda each: firsts[key_of(each)] is not each))


def _listed_draws(game: Game, seed: int) -> Iterator[Position]:
    listed = msgspec.json.decode(LISTED_DRAWS.read_bytes(), type=ListedDraws)
    for number in random.Random(seed).sample(range(listed.positions), listed.positions):
        if number in listed.drawn:
            yield parse_position(game, listed.drawn[number])


def is_drawn(position: Position) -> bool:
    from plyground_ai.search.solver import solver_for  # Here, so that only a worker loads Numba.

    return solver_for(position.game).score(position) == 0


def _least_lopsided(game: Game, seed: int) -> Iterator[Position]:
    """Yield the most even quarter of each batch of random openings."""
    drawn = _random_openings(game, random.Random(seed))
    while batch := list(islice(drawn, _BATCH)):
        yield from sorted(batch, key=_imbalance)[: -(-len(batch) // 4)]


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
        repeats = repeats + 1 if key_of(position) in seen else 0
        if not repeats:
            seen.add(key_of(position))
            yield position


def _imbalance(position: Position) -> float:
    """By the solver on a small board. Otherwise by two plies' searches, since each favours one side."""
    if position.game.max_plies <= _SOLVED_CELLS:
        return abs(choose("perfect:time=600", position).score or 0)
    deepest = 8 if position.game.highest_move <= 12 else 4
    return abs(sum(choose(f"alphabeta:ply={ply}", position).score or 0 for ply in (deepest - 1, deepest)))


def _cells(position: Position) -> object:
    return position.cells
