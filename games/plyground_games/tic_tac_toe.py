"""Tic-tac-toe. A move is a square, 1-9 by rows from the top left."""

from collections.abc import Sequence

from plyground_games.errors import IllegalMove
from plyground_games.lines import LineGame, empty_places
from plyground_games.rules import Image, Position

_QUARTER_TURN, _MIRROR = (6, 3, 0, 7, 4, 1, 8, 5, 2), (2, 1, 0, 5, 4, 3, 8, 7, 6)


class TicTacToe(LineGame):
    name = "tic-tac-toe"
    title = "Tic-tac-toe"
    rows = columns = line_length = 3
    highest_move = 9
    move_word = "square"

    def legal(self, position: Position) -> tuple[int, ...]:
        return empty_places(position.cells)

    def target(self, cells: Sequence[int], move: int) -> int:
        if cells[move - 1]:
            raise IllegalMove(f"Square {move} is taken.")
        return move - 1

    def images(self) -> tuple[Image, ...]:
        boards = [tuple(range(self.max_plies))]
        for _ in range(3):
            boards.append(tuple(boards[-1][cell] for cell in _QUARTER_TURN))
        boards += [tuple(board[cell] for cell in _MIRROR) for board in boards]
        return tuple(Image(board, {old + 1: new + 1 for old, new in enumerate(board)}) for board in boards)
