"""What each move of a position is worth: exactly if there is time to solve it, or else by a search."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from plyground_ai.deadline import NEVER, Deadline, OutOfTime
from plyground_games import Position
from plyground_games.scores import in_words

# On another board, an analysis spends at most this long on solving, and as long again on estimates.
SOLVING_S = 3.0
# An estimate is given for this many of the best moves: all of any Connect Four board.
ESTIMATED_MOVES = 12
_DEEPEST_PLY, _LONGEST_ESTIMATE_S = 16, 1.0


@dataclass(frozen=True, slots=True)
class Values:
    """`scores` are proven. Unless `exact`, they lack some moves, and the best of those have `estimates`."""

    scores: dict[int, int]
    exact: bool = True
    estimates: dict[int, float] = field(default_factory=dict)
    ply: int = 0

    @property
    def best(self) -> tuple[int, ...]:
        known = self.scores | self.estimates
        return tuple(move for move in sorted(known) if known[move] == max(known.values()))

    def words(self, position: Position) -> dict[int, str]:
        words = {move: in_words(position, score) for move, score in self.scores.items()}
        words |= {
            move: f"is estimated at {int(100 * guess)} ({self.ply} ply)"
            for move, guess in self.estimates.items()
        }
        return dict(sorted(words.items()))


def values_along(
    positions: Sequence[Position], played: Sequence[int | None], deadline: Deadline = NEVER, skipped: int = 0
) -> list[Values]:
    """Value a match's positions, and in each at least the move played. On a usual board, all are solved.

    On another, the first `skipped` get only a glance.
    """
    from plyground_ai.search.solver import (
        solver_for,  # Here, so that only a process that searches loads Numba.
    )

    game, solved = positions[0].game, list[Values]()
    solver = solver_for(game)
    solving = deadline if game.is_usual else deadline.share(0.4).sooner(SOLVING_S)
    # Backwards, so that each position finds the later ones in the transposition table.
    with suppress(*(() if game.is_usual else (OutOfTime,))):
        for position in reversed(positions[0 if game.is_usual else skipped :]):
            solved.insert(0, Values(solver.scores(position, solving)))
    unsolved, estimating = len(positions) - len(solved), deadline.share(0.7).sooner(SOLVING_S)
    estimated = [
        _estimated(
            positions[index],
            played[index],
            estimating.share(1 / (unsolved - index)).sooner(_LONGEST_ESTIMATE_S * (index >= skipped)),
        )
        for index in range(unsolved)
    ]
    return estimated + solved


def _estimated(position: Position, played: int | None, deadline: Deadline) -> Values:
    """Deepen the search while there is time. Two plies always finish, so no win at once is overlooked."""
    from plyground_ai.kernels.board import UNIT
    from plyground_ai.search.tuned import TunedSearch

    left = position.game.max_plies - len(position.moves)
    search, ply = TunedSearch(position, _DEEPEST_PLY, prune=True), min(2, left)
    found = search.best_scores(position.legal, ESTIMATED_MOVES, played, ply)
    with search.work.stopping_at(deadline), suppress(OutOfTime):
        while ply < min(left, _DEEPEST_PLY) and any(abs(score) < UNIT for score in found.values()):
            moves = [*found, *(move for move in position.legal if move not in found)]
            found, ply = search.best_scores(moves, ESTIMATED_MOVES, played, ply + 1), ply + 1
    scores = {
        move: score // UNIT for move, score in sorted(found.items()) if abs(score) >= UNIT or ply == left
    }
    estimates = {move: score / UNIT for move, score in sorted(found.items()) if move not in scores}
    return Values(scores, len(scores) == len(position.legal), estimates, ply)
