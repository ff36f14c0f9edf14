"""A board as text. Brackets carry the meaning, so it reads the same without colour."""

from collections.abc import Container

from rich.text import Text

from plyground_clients.terminal.text import COLOURS, MARKS
from plyground_games import Position

_FRAME = "blue"


def board_text(position: Position, starred: Container[int] = ()) -> Text:
    """Draw a position: (X) is the last move, and [X] part of the winning line."""
    game = position.game
    text, width = Text(), max(3, len(str(game.highest_move)) + 1)
    for row in range(game.rows):
        text.append("  |", _FRAME)
        for column in range(game.columns):
            number = row * game.columns + column
            cell = Text("* ", "bold") if number in starred else _cell(position, number)
            text.append(" " * (width - len(cell))).append_text(cell)
        text.append("|\n", _FRAME)
    text.append("  +" + "-" * width * game.columns + "+", _FRAME)
    if game.highest_move == game.columns:
        text.append("\n  " + "".join(f"{move:>3}" for move in range(1, game.columns + 1)))
    return text


def _cell(position: Position, cell: int) -> Text:
    seat = position.cells[cell]
    if not seat:
        cells_are_moves = position.game.highest_move == len(position.cells)
        return Text(f"{cell + 1 if cells_are_moves else '.'} ", "dim")
    if position.outcome and cell in position.outcome.line:
        return Text(f"[{MARKS[seat]}]", f"{COLOURS[seat]} reverse")
    return Text(f"({MARKS[seat]})" if cell == position.last_cell else f" {MARKS[seat]} ", COLOURS[seat])
