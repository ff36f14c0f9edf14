"""Tic-tac-toe. A move is a square, 1-9 by rows from the top left."""

from plyground_games.errors import IllegalMove
from plyground_games.lines import LineGame
from plyground_games.rules import Position


class TicTacToe(LineGame):
    name = "tic-tac-toe"
    title = "Tic-tac-toe"
    rows = columns = line_length = 3
    highest_move = 9
    move_word = "square"

    def legal(self, position: Position) -> tuple[int, ...]:
        return tuple(square for square, seat in enumerate(position.cells, start=1) if not seat)

    def advance(self, position: Position, move: int) -> Position:
        if position.cells[move - 1]:
            raise IllegalMove(f"Square {move} is taken.")
        return self.fill(position, move, move - 1)
