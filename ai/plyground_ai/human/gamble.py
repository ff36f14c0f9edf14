"""`gamble=P`: moving as a person would who hopes for a mistake."""

import math

from plyground_ai.human.predictor import Predictor
from plyground_ai.search.tuned import TunedSearch
from plyground_games import Position

# A gambler sees a win that takes two more moves: the reply, and three plies.
SIGHT_PLY = 4
# A move whose every natural reply loses is e to this power times as tempting. Chosen, not fitted:
# the records do not say which moves were meant as traps.
LEANING = 2.5


def gamblers_odds(position: Position, predictor: Predictor) -> dict[int, float]:
    """Return how tempting each move is: how natural it looks, and how likely it is to pay off."""
    return {
        move: natural * math.exp(LEANING * payoff(position.play(move), predictor))
        for move, natural in predictor.probabilities(position).items()
    }


def payoff(after: Position, predictor: Predictor) -> float:
    """Return the chance that the side that just moved has won, or gets a reply that soon loses."""
    if after.outcome:
        return float(after.outcome.winner is not None)
    search = TunedSearch(after, SIGHT_PLY, prune=True)
    replies = predictor.probabilities(after)
    return sum(chance for reply, chance in replies.items() if search.loses(reply, SIGHT_PLY))
