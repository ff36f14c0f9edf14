"""The solver's scale: 0 is a draw, and the sooner a win comes the more it scores."""

from plyground_games import Game


def score_of_win(game: Game, winning_ply: int) -> int:
    """Return 22 (tic-tac-toe: 6) minus the number of moves that the winner has made."""
    return (game.max_plies + 3) // 2 - (winning_ply + 1) // 2
