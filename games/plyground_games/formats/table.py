"""Lenient reading of CSV tables, and escaping of cells for spreadsheets."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from plyground_games.errors import BadInput, quoted, sanitize
from plyground_games.formats.text import Line, LineError

Row = tuple[int, dict[str, str]]
MAX_LINES_ABOVE_HEADER = 50
DELIMITERS = ",;\t|"
# A column named #, a number such as #12, and a spreadsheet's #N/A or #REF! are not comments.
_COMMENT = re.compile(r"\s*(```|#(?![\d,;\t|]|N/A\b|[A-Z/0]+[!?]))")
_RULE = re.compile(r":?-{3,}:?")
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?", re.IGNORECASE)
_FIGURE = re.compile(r"[\d.,E+-]*")
_SCIENTIFIC = re.compile(r"\d([.,]\d+)?e\+\d+|\d[.,]\d+e\d+", re.IGNORECASE)
_GROUPED = re.compile(r"\d{1,3}(([,.'\u00a0\u202f])\d{3})(\2\d{3})*")
_DIGITS_A_SPREADSHEET_KEEPS = 15
# Where a formula could start: in a cell, or after a semicolon, at which some spreadsheets split it.
_FORMULA = r"(?=[\s\"']*[=+\-@])"
_NUMBER_OR_DATE = r"(?='*\.?\d[\d.,:/eE+%-]*\Z)"
_RISKY = re.compile(f"(?:^|(?<=;)){_FORMULA}|^{_NUMBER_OR_DATE}")
_GUARD = re.compile(f"(?:^|(?<=;))'{_FORMULA}|^'{_NUMBER_OR_DATE}")


class Header(NamedTuple):
    delimiter: str
    names: list[str]


def header_in(line: str, required: str) -> Header | None:
    """Read a line as a header, if it names this column. Names are in lower case, joined by underscores."""
    for delimiter in [] if _COMMENT.match(line) else sorted(DELIMITERS, key=line.count, reverse=True):
        if required in (names := _names(cells_in(line, delimiter))):
            return Header(delimiter, names)
    return None


def cells_in(line: str, delimiter: str) -> list[str]:
    """Split the start of a line that may or may not be CSV."""
    cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def table_rows(lines: Iterable[Line], required: str) -> Iterator[Row | LineError]:
    """Yield each row, keyed by the header's names. A row is one line, so a bad row affects no other."""
    lines = iter(lines)
    header = _find_header(lines, required)
    for number, line in lines:
        if _COMMENT.match(line):
            continue
        try:
            cells = _cells(line, header.delimiter)
        except csv.Error:
            yield LineError(
                number, "This is not CSV: a quotation mark is stray, or a cell is huge or has a line break."
            )
            continue
        if _is_skippable(cells, header):
            continue
        if any(cells[len(header.names) :]):
            yield LineError(number, "There are more cells than the header has names.")
        elif len(cells) <= header.names.index(required):
            yield LineError(number, f"The row ends before the column {required!r}.")
        else:
            yield number, dict(zip(header.names, cells + [""] * len(header.names), strict=False))


def digits_in(cell: str) -> str:
    """Strip a spreadsheet's number formatting from digits. Raise BadInput if it has rounded them."""
    text = cell.lstrip("='").strip('"')
    if _GROUPED.fullmatch(text):
        text = re.sub(r"\D", "", text)
    text = re.sub(r"^(\d{2,})[.,]0{1,2}$|^(\d)\.0{1,2}$", r"\1\2", text)
    rounded = len(text) > _DIGITS_A_SPREADSHEET_KEEPS and not text[_DIGITS_A_SPREADSHEET_KEEPS:].strip("0")
    if _SCIENTIFIC.fullmatch(text) or (rounded and text.isdigit() and "0" not in text.rstrip("0")):
        raise BadInput(
            f"A spreadsheet has rounded the moves to {quoted(cell)}. "
            "Open the original with that column as text."
        )
    return text


def escape_cell(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would take for a formula, a number or a date."""
    return _RISKY.sub("'", sanitize(text))


def unescape_cell(cell: str) -> str:
    return _GUARD.sub("", cell)


def _find_header(lines: Iterator[Line], required: str) -> Header:
    for number, line in islice(lines, MAX_LINES_ABOVE_HEADER + 1):
        if header := header_in(line, required):
            if repeated := [name for name in header.names if name and header.names.count(name) > 1]:
                raise LineError(number, f"There are two columns named {repeated[0]!r}.")
            return header
    raise BadInput(f"No header names a column {required!r}.")


def _cells(line: str, delimiter: str) -> list[str]:
    reader = csv.reader([line.rstrip(" ")], delimiter=delimiter, skipinitialspace=True, strict=True)
    return [cell.strip() for cell in next(reader, [])]


def _is_skippable(cells: Sequence[str], header: Header) -> bool:
    """Whether a row is empty, a rule, the header again, or a spreadsheet's total."""
    if cells and _TOTAL.fullmatch(cells[0]) and all(_FIGURE.fullmatch(cell) for cell in cells[1:]):
        return True
    return all(not cell or _RULE.fullmatch(cell) for cell in cells) or _names(cells) == header.names


def _names(cells: Sequence[str]) -> list[str]:
    return [re.sub(r"[\s_-]+", "_", cell.strip().lower()) for cell in cells]
