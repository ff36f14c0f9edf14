"""The games on offer. A new game is added here, and nowhere else."""

from plyground_games.connect_four import ConnectFour
from plyground_games.errors import BadInput, quoted
from plyground_games.rules import Game
from plyground_games.tic_tac_toe import TicTacToe

GAMES: dict[str, Game] = {game.name: game for game in (ConnectFour(), TicTacToe())}


def game_named(name: str) -> Game:
    """Return the game of this name, or raise BadInput."""
    if name not in GAMES:
        raise BadInput(f"There is no game {quoted(name)}. The games are {', '.join(GAMES)}.")
    return GAMES[name]
