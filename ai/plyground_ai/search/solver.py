"""Exact scores: the value of a position with best play by both sides."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from typing import cast

import numpy as np
from bitbully_databases import BitBullyDatabases

from plyground_ai.deadline import NEVER, Deadline, OutOfTime
from plyground_ai.kernels.boards import BOARDS, board_of
from plyground_ai.kernels.connect_four import ConnectFourBoard
from plyground_ai.kernels.grid import FULL, threats
from plyground_ai.kernels.jit import compiled
from plyground_ai.kernels.solver import layout
from plyground_ai.kernels.solver.book import ENTRY_BYTES
from plyground_ai.kernels.solver.ordering import LEARNED, Weights
from plyground_ai.kernels.solver.search import UNCODED, reach
from plyground_ai.kernels.solver.table import TABLE_WORDS
from plyground_ai.kernels.workspace import TABLE, Workspace
from plyground_ai.search import generic, tuned
from plyground_games import Game, Position
from plyground_games.scores import score_of_win

_LANES = 8  # Seven columns, padded to fill the vector registers.


class Solver(ABC):
    """Scores are for the side to move. Every method raises OutOfTime at its deadline."""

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


class ConnectFourSolver(Solver):
    def __init__(self, *, book: bool, weights: Weights = LEARNED) -> None:
        self._reach = compiled(reach, ConnectFourBoard)
        self._lock = threading.Lock()
        self._work = Workspace(TABLE_WORDS)
        self._work.words[layout.LANES] = _LANES
        self.order_by(weights)
        if book:
            self._work.words[layout.BOOK] = _book().ctypes.data
            self._work.words[layout.BOOK_ENTRIES] = len(_book()) // ENTRY_BYTES

    @property
    def nodes(self) -> int:
        return self._work.nodes

    def order_by(self, weights: Weights) -> None:
        self._work.words[layout.WEIGHTS : layout.WEIGHTS + len(weights)] = weights

    def clear(self) -> None:
        self._work.words[TABLE:] = 0

    def _bound(self, position: Position, target: int, deadline: Deadline) -> int:
        board = cast(ConnectFourBoard, board_of(position))
        if board.winning():
            return score_of_win(position.game, len(position.moves) + 1)
        empty = FULL ^ board.mine ^ board.theirs
        mine, theirs = threats(board.mine, empty), threats(board.theirs, empty)
        with self._lock, self._work.stopping_at(deadline):
            found = self._reach(board, target, mine, theirs, 0, UNCODED, self._work.address)
            if self._work.stopped:
                raise OutOfTime
        return found


class SmallGameSolver(Solver):
    """For a game that alpha-beta can search to its end, such as tic-tac-toe."""

    def __init__(self, game: Game) -> None:
        self._known: dict[tuple[object, ...], int] = {}
        self._nodes = 0
        if game.name in BOARDS:
            tuned.load(game, prune=True)

    @property
    def nodes(self) -> int:
        return self._nodes

    def clear(self) -> None:
        self._known.clear()

    def _bound(self, position: Position, target: int, deadline: Deadline) -> int:
        key = position.cells, len(position.moves)
        if key not in self._known:
            ply = position.game.max_plies
            if position.game.name in BOARDS:
                choice = tuned.TunedSearch(position, ply, prune=True).choose(position.legal, deadline)
            else:
                choice = generic.choose(
                    generic.BotSearch(lambda _: 0.0, (), prune=True), position, ply, deadline
                )
            if not choice.exact or choice.score is None:
                raise OutOfTime
            self._nodes += choice.nodes
            self._known[key] = int(choice.score)
        return self._known[key]


def solver_for(game: Game, *, book: bool = True) -> Solver:
    """Return this process's solver for a game. It keeps its table from one position to the next."""
    return _solver_for(game, book)


@cache
def _solver_for(game: Game, book: bool) -> Solver:
    return ConnectFourSolver(book=book) if game.name == "connect-four" else SmallGameSolver(game)


@cache
def _book() -> "np.memmap[tuple[int], np.dtype[np.uint8]]":
    """Map the book into memory, so that all workers share one copy."""
    return np.memmap(BitBullyDatabases.get_database_path("12-ply-dist"), dtype=np.uint8, mode="r")
