"""Move strings: one digit a move, and `start` for the empty board."""

from collections.abc import Iterable, Iterator

from plyground_games.errors import BadInput, IllegalMove, quoted
from plyground_games.rules import Game, Position

START = "start"


def parse_position(game: Game, text: str) -> Position:
    """Return the position after a move string such as `4453`, or raise BadInput."""
    if not text:
        raise BadInput(f"The move string is empty. Write '{START}' for the empty board.")
    return game.position(() if text.lower() == START else _digits(text))


def format_moves(moves: Iterable[int]) -> str:
    return "".join(map(str, moves)) or START


def _digits(text: str) -> Iterator[int]:
    for ply, word in enumerate(map(str.strip, text.split(",")) if "," in text else text, start=1):
        if not (word.isascii() and word.isdigit() and len(word) < 4):
            raise IllegalMove(f"Ply {ply} ({quoted(word)}) is not a digit. Write moves like 4453.")
        yield int(word)
