"""Boards drawn as text: with `. X O`, with the digits 0, 1 and 2, or with coloured discs."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby

Rows = list[str]

EMPTY = "."
_SHORTEST, _LONGEST = 3, 15
_SPELLINGS = {
    EMPTY: "._-*0\u00b7\u2022\u26aa\u26ab\u2b1c\u2b1b",
    "X": "xX1\u274c\u2716",
    "O": "oO2\u2b55",
    "R": "rR\U0001f534",
    "Y": "yY\U0001f7e1",
    "B": "\U0001f535",
    "@": "\u25cf",
    "Q": "\u25cb",
}
_MARKS = {spelling: mark for mark, spellings in _SPELLINGS.items() for spelling in spellings}
_BARS = "|\u2502\u2503\u2551"
_PADDING = re.compile(rf"array|[\s,;\[\]()'\"{_BARS}\ufe0f]")
_RULE = re.compile(r"[\s+=|\u2500-\u257f-]*")


def boards_in(lines: Iterable[str]) -> Iterator[Rows]:
    """Yield each run of lines that draws a board. A row has one mark a cell, and `.` for an empty one."""
    rows = map(_row, (line for line in lines if not line.strip() or not _is_rule(line)))
    for width, run in groupby(rows, key=len):
        board = list(run)
        if _SHORTEST <= width <= _LONGEST and _SHORTEST <= len(board) <= _LONGEST:
            yield board


def _is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line) and re.search(r"[+=\u2500\u2501\u2550]|-{5}", line))


def _row(line: str) -> str:
    """Return a line's marks, or nothing if it is no row of a board."""
    line = unicodedata.normalize("NFKC", line[:500])
    cells = re.split(f"[{_BARS}]", line)
    if len(cells) >= _SHORTEST and all(len(cell.strip().rstrip("\ufe0f")) <= 1 for cell in cells):
        is_framed = len(cells) >= _SHORTEST + 2 and not (cells[0].strip() or cells[-1].strip())
        line = "".join(cell.strip() or EMPTY for cell in (cells[1:-1] if is_framed else cells))
    spelled = _PADDING.sub("", re.sub(r"(?<=\d)\.0?(?![\d.])", "", line).replace("-1", "2"))
    return "".join(map(_MARKS.__getitem__, spelled)) if all(each in _MARKS for each in spelled) else ""
