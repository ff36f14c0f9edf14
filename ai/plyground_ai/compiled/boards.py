"""The games that have a compiled board. Any other game is searched in Python."""

from plyground_ai.compiled.board import Board
from plyground_ai.compiled.connect_four import ConnectFourBoard
from plyground_ai.compiled.tic_tac_toe import TicTacToeBoard
from plyground_games import Position

BOARDS: dict[str, type[Board]] = {"connect-four": ConnectFourBoard, "tic-tac-toe": TicTacToeBoard}


def board_of(position: Position) -> Board:
    board = BOARDS[position.game.name](0, 0)
    for move in position.moves:
        board = board.play(board.cell(move))
    return board
