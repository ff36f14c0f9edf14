"""Files that are in none of our formats, although some of their lines would pass for moves."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from plyground_games.errors import quoted
from plyground_games.formats.diagrams import EMPTY, Rows, boards_in
from plyground_games.formats.table import DELIMITERS, cells_in

_COLUMN_NAME = re.compile(r"\w+_\w+|(game|id|move|player|col|column|row|ply|turn|result|winner)\d*", re.I)
_DIGITS = re.compile(r"[\d\s,;|\[\]]+")
_SHOWN_COLUMNS = 12
_FULL_BOARDS = ((3, 3), (6, 7))
_SQUARE_NUMBERS = (["123", "456", "789"], ["789", "456", "123"], ["012", "345", "678"])
_SCORE = re.compile(r"\s*\d+\s*[-:\u2013]\s*\d+\s*")


def board_in(lines: Sequence[str]) -> str | None:
    for rows in boards_in(lines):
        if _could_be_played(rows) or not any(boards_in(filter(_DIGITS.fullmatch, lines))):
            return (
                f"This seems to be a board of {len(rows[0])} by {len(rows)} cells. "
                "A match needs its moves in order, such as 4453."
            )
    numbers = [re.findall(r"\d", line) for line in lines if _DIGITS.fullmatch(line)]
    if ["".join(row) for row in numbers[:3]] in _SQUARE_NUMBERS:
        return "This seems to be a board with its squares numbered. Take it out, and keep the move strings."
    return None


def table_in(lines: Sequence[str]) -> str | None:
    """Describe a table that has no column `moves`."""
    for at, line in enumerate(lines):
        for delimiter in (*DELIMITERS, " "):
            names = _cells(line, delimiter)
            body = [_cells(each, delimiter) for each in lines[at + 1 :]]
            if _is_header(names, body, delimiter):
                shown = ", ".join(quoted(name) for name in names[:_SHOWN_COLUMNS] if name)
                more = ", ..." * (len(names) > _SHOWN_COLUMNS)
                return (
                    f"This seems to be a table with the columns {shown}{more}. "
                    "It has no column 'moves', which must hold a whole match in each row."
                )
    return None


def move_list_in(lines: Sequence[str]) -> str | None:
    """Describe lines that hold a move each, alone or beside a counter."""
    rows = [re.findall(r"\d+", line) for line in lines if re.fullmatch(r"[\d\s,;|]+", line)]
    if len(rows) < 3 or any(len(row) != len(rows[0]) for row in rows):
        return None
    *leading, last = zip(*rows, strict=True)
    is_counted = len(rows) > 3 and any(_counts_up(column) for column in leading)
    is_ranked = bool(leading) and leading[0][:3] == ("1", "2", "3")
    if is_ranked and not is_counted and any(len(each) == 2 for each in last):
        return "This seems to be a table of standings. A line must hold a whole match, such as 4453."
    if is_counted or (not leading and all(len(each) == 1 for each in last)):
        return "This seems to have a line for each move. A line must hold a whole match, such as 4453."
    return None


def scores_in(lines: Sequence[str]) -> str | None:
    if 2 * sum(bool(_SCORE.fullmatch(line)) for line in lines) >= max(3, len(lines)):
        return "This seems to be a list of scores. A line must hold a match's moves, such as 4453."
    return None


def _could_be_played(rows: Rows) -> bool:
    """Lines of 0, 1 and 2 could also be move strings. On a board, the sides have about as many discs."""
    marks = "".join(rows)
    counts = [marks.count(mark) for mark in set(marks) - {EMPTY}] + [0, 0]
    return abs(counts[0] - counts[1]) <= 1 and (EMPTY in marks or (len(rows), len(rows[0])) in _FULL_BOARDS)


def _cells(line: str, delimiter: str) -> list[str]:
    return line.split() if delimiter == " " else cells_in(line, delimiter)


def _is_header(names: list[str], body: list[list[str]], delimiter: str) -> bool:
    named = [name for name in names if name]
    alike = list(takewhile(lambda row: len(row) == len(names), body))
    if (
        len(named) < 2
        or not alike
        or 2 * len(alike) < len(body)
        or not all(name[0].isalpha() for name in named)
    ):
        return False
    if all(re.fullmatch(r"[a-i]\d?", name, re.I) for name in named):
        return False  # They are moves.
    return delimiter != " " or 2 * sum(bool(_COLUMN_NAME.fullmatch(name)) for name in named) > len(named)


def _counts_up(column: Sequence[str]) -> bool:
    numbers = [int(each[:9]) for each in column]
    steps = [after == before + 1 for before, after in pairwise(numbers) if after > 1]
    return len(steps) >= 3 and all(steps)
