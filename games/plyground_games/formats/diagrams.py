"""Boards drawn as text: with `. X O`, with the digits 0, 1 and 2, or with coloured discs."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby

from plyground_games.arranging import position_from_rows
from plyground_games.catalogue import GAMES, on_board
from plyground_games.errors import BadInput
from plyground_games.lines import LineGame
from plyground_games.notation import needs_commas
from plyground_games.rules import Game, Position

Rows = list[str]

EMPTY = "."
_SHORTEST, _LONGEST = 3, 15
# If both sides have made as many moves, the mark that comes earlier here moved first.
_SPELLINGS = {
    EMPTY: "._-*0\u00b7\u2022\u26aa\u26ab\u2b1c\u2b1b",
    "X": "xX1\u274c\u2716",
    "R": "rR\U0001f534",
    "@": "\u25cf",
    "O": "oO2\u2b55",
    "Y": "yY\U0001f7e1",
    "B": "\U0001f535",
    "Q": "\u25cb",
}
_MARKS = {spelling: mark for mark, spellings in _SPELLINGS.items() for spelling in spellings}
_BARS = "|\u2502\u2503\u2551"
_PADDING = re.compile(rf"array|[\s,;\[\]()'\"{_BARS}\ufe0f]")
_RULE = re.compile(r"[\s+=|\u2500-\u257f-]*")


def boards_in(lines: Iterable[str]) -> Iterator[Rows]:
    """Yield each run of lines that draws a board. A row has one mark a cell, and `.` for an empty one."""
    rows = map(row_in, (line for line in lines if not line.strip() or not _is_rule(line)))
    for width, run in groupby(rows, key=len):
        board = list(run)
        if _SHORTEST <= width <= _LONGEST and _SHORTEST <= len(board) <= _LONGEST:
            yield board


def entries_in(lines: Iterable[str], game: Game) -> Iterator[tuple[int, str | Rows]]:
    """Yield each diagram as soon as it is whole, and each other line that is not blank, with its number."""
    start, rows, is_near = 0, Rows(), False
    labels: list[tuple[int, str]] = []
    for number, line in enumerate(lines, start=1):
        is_edge = line.startswith("```") or is_frame(line, game.columns)
        if (row_in(line) and not is_edge) if rows else begins_diagram(line, game):
            start, labels, is_near = start if rows else number, [], True
            rows.append(row_in(line))
            if len(rows) < game.rows:
                continue
        elif is_edge and (is_near or not re.search(r"\d,", line)):
            labels += [(number, line)] if not is_near and line.lstrip().startswith("1") else []
            continue
        else:
            yield from [(start, rows)] if rows else labels
            yield from [(number, line)] if line.strip() else []
            rows, labels, is_near = [], [], False
            continue
        yield start, rows
        rows = []
    yield from [(start, rows)] if rows else labels


def begins_diagram(line: str, game: Game) -> bool:
    """Whether a line is a row of cells, and neither moves such as `1212` nor moves and a score."""
    is_moves = re.fullmatch(r"[1-9][\d,]*(\s+-?\d+)?|[1-9](,? [1-9])+", line.strip())
    is_digit_row = re.fullmatch(r"[012](,?[012])+", line.strip()) and "0" in line and not needs_commas(game)
    return len(row_in(line)) >= _SHORTEST and not _is_rule(line) and bool(is_digit_row or not is_moves)


def position_drawn(rows: Rows, game: Game) -> Position:
    """Return a diagram's position, or raise BadInput. Where discs fall, empty rows on top may be left out."""
    if len(set(map(len, rows))) > 1:
        raise BadInput("The rows of this board are not all as long.")
    marks = "".join(rows)
    sides = sorted(
        (mark for mark in _SPELLINGS if mark != EMPTY and mark in marks), key=marks.count, reverse=True
    )
    if len(sides) > 2:
        raise BadInput("This board has more than two kinds of piece.")
    seats = {EMPTY: 0} | {mark: seat for seat, mark in enumerate(sides, start=1)}
    if isinstance(game, LineGame) and game.falls and len(rows[0]) == game.columns:
        rows = [EMPTY * len(rows[0])] * (game.rows - len(rows)) + rows
    if (len(rows), len(rows[0])) != (game.rows, game.columns):
        raise BadInput(
            f"This board has {len(rows[0])} columns and {len(rows)} rows, "
            f"but {game.title} has {game.columns} and {game.rows}."
        )
    return position_from_rows(game, ([seats[mark] for mark in row] for row in rows))


def game_drawn(rows: Rows) -> Game:
    """Guess a diagram's game: Connect Four if it is not 3x3 and no piece floats."""
    columns = ["".join(column) for column in zip(*rows, strict=True)]
    longer = max(len(rows), len(columns))
    falls = _SHORTEST < longer <= 12 and all(EMPTY not in column.lstrip(EMPTY) for column in columns)
    game = GAMES["connect-four" if falls else "tic-tac-toe"]
    return on_board(
        game, columns=len(columns), rows=len(rows), line=4 if falls else min(5, longer, 3 + longer // 4)
    )


def is_frame(line: str, columns: int) -> bool:
    """Whether a line is a rule, or the labels of this many columns."""
    labels = [list(map(str, range(first, first + columns))) for first in (0, 1)]
    return _is_rule(line) or re.findall(r"\w+", line.lower()) in (*labels, list("abcdefghijklmno"[:columns]))


def _is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line) and re.search(r"[+=\u2500\u2501\u2550]|-{5}", line))


def row_in(line: str) -> str:
    """Return a line's marks, or nothing if it is no row of a board."""
    line = unicodedata.normalize("NFKC", line[:500])
    cells = re.split(f"[{_BARS}]", line)
    if len(cells) >= _SHORTEST and all(len(cell.strip().rstrip("\ufe0f")) <= 1 for cell in cells):
        is_framed = len(cells) >= _SHORTEST + 2 and not (cells[0].strip() or cells[-1].strip())
        line = "".join(cell.strip() or EMPTY for cell in (cells[1:-1] if is_framed else cells))
    spelled = _PADDING.sub("", re.sub(r"(?<=\d)\.0?(?![\d.])", "", line).replace("-1", "2"))
    return "".join(map(_MARKS.__getitem__, spelled)) if all(each in _MARKS for each in spelled) else ""
