"""What every solver offers, built on one question: does a position score at least this much?"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from plyground_ai.deadline import NEVER, Deadline
from plyground_games import Position
from plyground_games.scores import score_of_win


class Solver(ABC):
    """Scores are for the side to move. Every method raises OutOfTime at its deadline."""

    # What is known so far of the score that is being found.
    known = (0, 0)

    @property
    @abstractmethod
    def nodes(self) -> int:
        """The number of positions visited so far."""

    @abstractmethod
    def clear(self) -> None:
        """Clear the cached results of earlier searches. That changes the time taken, never a score."""

    @abstractmethod
    def _bound(self, position: Position, target: int, deadline: Deadline) -> int:
        """Return a lower bound if an unfinished position scores at least `target`, or else an upper one."""

    def score(self, position: Position, deadline: Deadline = NEVER) -> int:
        """Find the score by null-window searches outwards from 0. They prune far more than a full window."""
        upper = score_of_win(position.game, 0)
        lower = -upper
        while lower < upper:
            self.known = lower, upper
            target = min(max(1, lower + 1), upper)
            found = self.bound(position, target, deadline)
            lower, upper = (found, upper) if found >= target else (lower, found)
        return lower

    def scores(self, position: Position, deadline: Deadline = NEVER) -> dict[int, int]:
        """Return the score of each legal move."""
        return {move: -self.score(position.play(move), deadline) for move in position.legal}

    def best_move(
        self, position: Position, moves: Sequence[int], score: int, deadline: Deadline = NEVER
    ) -> int:
        """Return the first of these moves that keeps the position's score."""
        return next(move for move in moves if self.keeps(position, move, score, deadline))

    def keeps(self, position: Position, move: int, score: int, deadline: Deadline = NEVER) -> bool:
        """Return whether a move scores at least this much."""
        return self.bound(position.play(move), 1 - score, deadline) <= -score

    def bound(self, position: Position, target: int, deadline: Deadline) -> int:
        if position.outcome is None:
            return self._bound(position, target, deadline)
        if position.outcome.winner is None:
            return 0
        win = score_of_win(position.game, len(position.moves))
        return win if position.outcome.winner == position.turn else -win
