"""Tic-tac-toe. A move is a square, from 1 by rows from the top left."""

from collections.abc import Sequence

from plyground_games.errors import IllegalMove
from plyground_games.lines import Geometry, LineGame
from plyground_games.rules import Image


class TicTacToe(LineGame):
    family, family_title = "tic-tac-toe", "Tic-tac-toe"
    usual, longest_side = Geometry(columns=3, rows=3, line=3), 15
    falls, move_word = False, "square"

    def target(self, cells: Sequence[int], move: int) -> int:
        if cells[move - 1]:
            raise IllegalMove(f"Square {move} is taken.")
        return move - 1

    def images(self) -> tuple[Image, ...]:
        """Flip the rows or the columns, and on a square board also swap the two."""
        width, rows, columns = self.columns, range(self.rows), range(self.columns)
        flips = [(down, across) for down in (rows, rows[::-1]) for across in (columns, columns[::-1])]
        boards = [tuple(row * width + column for row in down for column in across) for down, across in flips]
        if self.rows == self.columns:
            boards += [tuple(cell % width * width + cell // width for cell in board) for board in boards]
        return tuple(Image(board, {old + 1: new + 1 for old, new in enumerate(board)}) for board in boards)
