"""Matches with who made each move, and the CSV that holds them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from plyground_games.errors import BadInput, quoted
from plyground_games.notation import START, parse_position
from plyground_games.rules import Game, Position
from plyground_games.text import table_rows

_SCIENTIFIC = re.compile(r"\d([.,]\d+)?e\+?\d+", re.IGNORECASE)
_DIGITS_A_SPREADSHEET_KEEPS = 15


@dataclass(frozen=True, slots=True)
class Record:
    """`movers` has an account for each ply: None for a bot, and "" for a person who is not known."""

    end: Position
    movers: tuple[str | None, ...]


def read_records(game: Game, text: str) -> Iterator[Record]:
    """Read a table with a column `moves`, and optionally `movers`: ids with spaces between, or BOT."""
    for number, row in table_rows(text, required=["moves"]):
        try:
            end = _position(game, row["moves"])
            movers = _movers(row.get("movers"), len(end.moves))
        except BadInput as error:
            raise BadInput(f"Line {number}: {error}") from None
        if movers:
            yield Record(end, movers)


def _position(game: Game, cell: str) -> Position:
    # The ways in which spreadsheets mark digits as text, and in which they write a whole number.
    moves = re.sub(r"[.,]0+$", "", cell.lstrip("='").strip('"'))
    if _SCIENTIFIC.fullmatch(moves) or (len(moves) > _DIGITS_A_SPREADSHEET_KEEPS and moves.endswith("0")):
        raise BadInput(
            f"A spreadsheet has rounded the moves to {quoted(cell)}. "
            "Open the original with that column as text."
        )
    return parse_position(game, moves or START)


def _movers(cell: str | None, plies: int) -> tuple[str | None, ...]:
    if cell is None:
        return ("",) * plies
    accounts = cell.casefold().split()
    if len(accounts) != plies:
        raise BadInput(f"There are {plies} moves but {len(accounts)} movers.")
    return tuple(None if account == "bot" else account for account in accounts)
