"""The solver's scale: 0 is a draw, and the sooner a win comes the more it scores."""

from plyground_games.rules import Game, Position


def score_of_win(game: Game, winning_ply: int) -> int:
    """Return 22 (in general, half of the cells plus 3) minus the number of moves that the winner has made."""
    return (game.max_plies + 3) // 2 - (winning_ply + 1) // 2


def moves_to_win(position: Position, score: int) -> int:
    """Return how many more moves the winner makes, given a decisive score for the side to move."""
    plies = len(position.moves)
    made = plies // 2 if score > 0 else (plies + 1) // 2
    return score_of_win(position.game, 0) - abs(score) - made


def in_words(position: Position, score: int) -> str:
    """Say what a move with this score does for the side to move, counting the winner's moves."""
    if score == 0:
        return "draws"
    moves = moves_to_win(position, score)
    if moves == 1:
        return "wins now" if score > 0 else "loses in 1 move"
    return f"{'wins' if score > 0 else 'loses'} in {moves} moves"


def sign(score: float) -> int:
    """Return 1 for a win, 0 for a draw and -1 for a loss."""
    return (score > 0) - (score < 0)
