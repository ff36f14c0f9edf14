"""The table that `fit` reads: matches, with who made each move."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TextIO

from plyground_games.errors import BadInput
from plyground_games.formats.table import digits_in, table_rows
from plyground_games.formats.text import LineError, lines_in
from plyground_games.notation import START, parse_position
from plyground_games.rules import Game, Position


@dataclass(frozen=True, slots=True)
class MatchWithMovers:
    """`movers` has an account for each ply: None for a bot, and "" for a person who is not known."""

    end: Position
    movers: tuple[str | None, ...]


def read_movers(game: Game, text: TextIO) -> Iterator[MatchWithMovers]:
    """Read a table with a column `moves`, and optionally `movers`: ids with spaces between, or BOT."""
    for row in table_rows(lines_in(text), required="moves"):
        if isinstance(row, LineError):
            raise row
        number, cells = row
        try:
            end = parse_position(game, "".join(digits_in(cells["moves"]).split()) or START)
            movers = _movers(cells.get("movers"), len(end.moves))
        except BadInput as error:
            raise LineError(number, error) from None
        if movers:
            yield MatchWithMovers(end, movers)


def _movers(cell: str | None, plies: int) -> tuple[str | None, ...]:
    if cell is None:
        return ("",) * plies
    accounts = cell.casefold().split()
    if len(accounts) != plies:
        raise BadInput(f"There are {plies} moves but {len(accounts)} movers.")
    return tuple(None if account == "bot" else account for account in accounts)
