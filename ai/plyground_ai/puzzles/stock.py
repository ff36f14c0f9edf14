"""The puzzles that every server starts with, as `plyground puzzles` printed them, and their JSON."""

from functools import cache
from pathlib import Path

import msgspec

from plyground_games import Game, format_moves, parse_position
from plyground_games.puzzles import Puzzle

_DAILY_RATINGS = range(1400, 2200)
# A prime, so that all come round. Neighbours in the file are often from one match.
_STRIDE = 7919


def as_json(puzzle: Puzzle, game: Game) -> dict[str, object]:
    return {**msgspec.to_builtins(puzzle), "moves": format_moves(puzzle.moves, game)}


@cache
def shipped(game: Game) -> tuple[Puzzle, ...]:
    rows = map(msgspec.json.decode, Path(__file__).with_name(f"{game.name}.jsonl").read_bytes().splitlines())
    return tuple(
        msgspec.convert(row | {"moves": parse_position(game, row["moves"]).moves}, Puzzle) for row in rows
    )


def daily(game: Game, day: int) -> Puzzle:
    """Return the puzzle of a day since 1970. It is the same on every server."""
    fitting = [each for each in shipped(game) if each.rating in _DAILY_RATINGS and each.goal == "win"]
    return fitting[day * _STRIDE % len(fitting)]
