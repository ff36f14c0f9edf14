"""Bots on the Python search: for `textbook=true`, for `eval=FILE`, and for a game with no compiled board."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from plyground_ai.choice import Choice
from plyground_ai.deadline import NEVER, Deadline, OutOfTime
from plyground_ai.search.textbook import WIN, Evaluation, Textbook
from plyground_games import Position
from plyground_games.scores import score_of_win


class BotSearch(Textbook):
    """The textbook search, changed to prefer quick wins and slow losses, and to take a move order."""

    window = (-math.inf, math.inf)

    def __init__(self, evaluate: Evaluation, order: Sequence[int], *, prune: bool) -> None:
        super().__init__(evaluate, prune=prune)
        self._rank = {move: rank for rank, move in enumerate(order)}

    def moves(self, position: Position) -> Iterable[int]:
        return sorted(position.legal, key=lambda move: self._rank.get(move, 0))

    def value_of_end(self, position: Position) -> float:
        return super().value_of_end(position) * score_of_win(position.game, len(position.moves))


def choose(search: Textbook, position: Position, max_ply: int, deadline: Deadline) -> Choice:
    *_, deepest = _deepen(search, position, max_ply, deadline)
    return replace(deepest, nodes=search.nodes, leaves=search.leaves)


def _deepen(search: Textbook, position: Position, max_ply: int, deadline: Deadline) -> Iterator[Choice]:
    """Yield the best move at each ply that finishes. With no deadline, only the last is searched."""
    remaining = position.game.max_plies - len(position.moves)
    last = min(max_ply, remaining)
    for ply in range(last if deadline == NEVER else 1, last + 1):
        search.deadline = deadline if ply > 1 else NEVER
        try:
            value, move = search.search(position, ply)
        except OutOfTime:
            return
        assert move is not None
        exact = abs(value) >= WIN or ply == remaining
        yield Choice(move, round(value / WIN) if exact else value + 0.0, exact, ply)
        if exact:
            return
