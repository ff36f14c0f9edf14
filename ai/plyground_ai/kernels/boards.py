"""The games that have a compiled board. Any other game is searched in Python."""

from functools import lru_cache

from plyground_ai.kernels.board import Board
from plyground_ai.kernels.connect_four import ConnectFourBoard
from plyground_ai.kernels.tic_tac_toe import TicTacToeBoard
from plyground_games import Game, Position

BOARDS: dict[str, type[Board]] = {"connect-four": ConnectFourBoard, "tic-tac-toe": TicTacToeBoard}


def board_of(position: Position) -> Board:
    return _after(position.game, position.moves)


def last_cell_of(position: Position) -> int:
    """Return the cell of the last move, or 0 on the empty board."""
    return _after(position.game, position.moves[:-1]).cell(position.moves[-1]) if position.moves else 0


@lru_cache(maxsize=1024)
def _after(game: Game, moves: tuple[int, ...]) -> Board:
    if not moves:
        return BOARDS[game.name](0, 0)
    before = _after(game, moves[:-1])
    return before.play(before.cell(moves[-1]))
