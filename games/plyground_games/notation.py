"""Move strings: `4453`, or with commas `4,4,5,3`, and `start` for the empty board.

Where a move can exceed 9, commas are the only spelling, so `12` is one move there.
"""

import re
from collections.abc import Iterable, Iterator

from plyground_games.errors import BadInput, IllegalMove, quoted
from plyground_games.rules import Game, Position

START = "start"
_PACKED_MOVE = re.compile(r"\((\d+)\)|(\d)")


def parse_position(game: Game, text: str) -> Position:
    """Return the position after a move string, or raise BadInput."""
    return game.position(parse_moves(text, game))


def parse_moves(text: str, game: Game | None = None) -> tuple[int, ...]:
    """Return the numbers in a move string, legal or not. With no game, digits without commas are moves."""
    if not text:
        raise BadInput(f"The move string is empty. Write '{START}' for the empty board.")
    return () if text.lower() == START else tuple(_numbers(text, needs_commas(game)))


def format_moves(moves: Iterable[int], game: Game | None = None) -> str:
    """Spell moves so that `parse_position` reads them back. Only the usual boards need no `game`."""
    words = list(map(str, moves))
    return ("," if needs_commas(game) or any(len(word) > 1 for word in words) else "").join(words) or START


def needs_commas(game: Game | None) -> bool:
    return game is not None and game.highest_move > 9


def packed(moves: Iterable[int]) -> str:
    """Spell moves for storing, on any board: `4(12)5`. An opening is a prefix of the text."""
    return "".join([str(move) if move < 10 else f"({move})" for move in moves])


def unpacked(text: str) -> Iterable[int]:
    return (
        [int(long or short) for long, short in _PACKED_MOVE.findall(text)] if "(" in text else map(int, text)
    )


def _numbers(text: str, only_commas: bool) -> Iterator[int]:
    words = map(str.strip, text.split(",")) if only_commas or "," in text else text
    for ply, word in enumerate(words, start=1):
        if not (word.isascii() and word.isdigit() and len(word) < 4):
            fault = (
                "is not a move. Write moves like 4,12,5"
                if only_commas
                else "is not a digit. Write moves like 4453"
            )
            raise IllegalMove(f"Ply {ply} ({quoted(word)}) {fault}.")
        yield int(word)
