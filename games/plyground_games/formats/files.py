"""Reading a file in whichever format it turns out to be, and writing one in the format asked for."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Protocol, TextIO

from plyground_games.errors import BadInput
from plyground_games.formats import csv_file, json_file, lookalikes, pgn, plain
from plyground_games.formats.move_strings import MoveParser
from plyground_games.formats.record import Record, checked
from plyground_games.formats.table import MAX_LINES_ABOVE_HEADER, header_in
from plyground_games.formats.text import Line, LineError, is_filler, lines_in

WRITERS: dict[str, Callable[[Iterable[Record]], Iterator[str]]] = {
    "jsonl": json_file.serialize,
    "pgn": pgn.serialize,
    "csv": csv_file.serialize,
}

_LOOKED_AT = 10_000


class _Format(Protocol):
    def prescan(self, lines: Iterable[Line], move_parser: MoveParser) -> None:
        """First pass: give the parser every move string, so that it can infer the game and the base."""

    def read(
        self, lines: Iterable[Line], move_parser: MoveParser
    ) -> Iterator[tuple[int, Record] | LineError]:
        """Yield each record with its line, or what is wrong with it."""


def records_in(file: TextIO, move_parser: MoveParser) -> Iterator[Record | LineError]:
    """Yield each match, checked against the rules, or what is wrong with it.

    Raises BadInput if the file is in none of our formats, or the rest of it cannot be read at all.
    """
    kind = _format_of(lines_in(file))
    kind.prescan(_readable(lines_in(file)), move_parser)
    for found in kind.read(lines_in(file), move_parser):
        if isinstance(found, LineError):
            yield found
            continue
        try:
            yield checked(found[1])
        except BadInput as error:
            yield LineError(found[0], error)


def _format_of(lines: Iterable[Line]) -> _Format:
    content = (line for _, line in _readable(lines) if not is_filler(line) or header_in(line, "moves"))
    start: list[str] = []
    for line in islice(content, MAX_LINES_ABOVE_HEADER + 1):
        start.append(line[:_LOOKED_AT])
        if json_file.START.match(line):
            return json_file
        if pgn.START.match(line):
            return pgn
        if header_in(line, "moves"):
            return csv_file
    if seems := lookalikes.board_in(start) or lookalikes.table_in(start) or plain.doubt_about(start):
        raise BadInput(seems)
    return plain


def _readable(lines: Iterable[Line]) -> Iterator[Line]:
    """Stop at a line that cannot be read, so that the matches before it are still kept."""
    try:
        yield from lines
    except LineError:
        return
