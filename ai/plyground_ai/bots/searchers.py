"""Which search serves a spec, and how deep it goes."""

from collections.abc import Callable, Sequence
from functools import partial

from plyground_ai.bots.levels import has_threat_search
from plyground_ai.bots.own_evaluation import load_evaluation
from plyground_ai.bots.spec import BotSpec
from plyground_ai.choice import Choice
from plyground_ai.deadline import Deadline, OutOfTime
from plyground_ai.kernels.board import UNIT
from plyground_ai.kernels.boards import board_of, is_compiled
from plyground_ai.search import generic, tuned
from plyground_ai.search.solver import solver_for
from plyground_ai.search.solving import Solver
from plyground_ai.search.textbook import Evaluation, Textbook
from plyground_ai.search.threats import ThreatSearch
from plyground_games import Game, Position

DEFAULT_PLY, DEFAULT_PLY_WHEN_WIDE, WIDE_MOVES = 6, 4, 16
# What `perfect` takes on another board, unless told, and the part of that which is kept for a plain search.
DEFAULT_SOLVING_S, _SEARCHING_SHARE = 5.0, 0.5
# A game no longer than this is searched to its end by default.
SHORT_GAME_PLIES = 9
_SOLVING_SHARE = 0.9
# On a large board, `perfect` follows threats until only so many squares are left.
_SOLVABLE_SQUARES = 20

Search = Callable[[Deadline], Choice]


def max_ply(spec: BotSpec, game: Game) -> int:
    if spec.kind == "perfect":
        return game.max_plies
    if spec.ply is not None:
        return spec.ply
    if spec.time is not None or game.max_plies <= SHORT_GAME_PLIES:
        return game.max_plies
    return DEFAULT_PLY if game.highest_move <= WIDE_MOVES else DEFAULT_PLY_WHEN_WIDE


def always_solves(spec: BotSpec, game: Game) -> bool:
    """Whether a bot ignores its own `time`. On other boards, solving could take for ever."""
    return spec.kind == "perfect" and game.is_usual


def own_time_s(spec: BotSpec, game: Game) -> float | None:
    return DEFAULT_SOLVING_S if spec.kind == "perfect" and not (spec.time or game.is_usual) else spec.time


def evaluation(spec: BotSpec, game: Game) -> Evaluation:
    """Return what scores a position at the ply limit of a Python search."""
    if spec.eval is not None:
        return load_evaluation(spec.eval)
    if is_compiled(game):
        return lambda position: board_of(position).evaluate() / UNIT
    return lambda _: 0.0


def prepare(spec: BotSpec, position: Position, moves: Sequence[int]) -> Search:
    """Return a search that is ready to run, so that no deadline has to cover compiling.

    `moves` are the legal moves, in the order in which ties are broken.
    """
    ply, prune = max_ply(spec, position.game), spec.kind != "minimax"
    if follows_threats(spec, position):
        return partial(ThreatSearch(position).choose, moves, ply)
    if spec.kind == "perfect":
        return partial(_perfect, solver_for(position.game), position, moves)
    if is_compiled(position.game) and not spec.textbook and spec.eval is None:
        return partial(tuned.TunedSearch(position, ply, prune=prune).choose, moves)
    evaluate = evaluation(spec, position.game)
    search = (
        Textbook(evaluate, prune=prune) if spec.textbook else generic.BotSearch(evaluate, moves, prune=prune)
    )
    return partial(generic.choose, search, position, ply)


def follows_threats(spec: BotSpec, position: Position) -> bool:
    return bool(spec.threats) or (
        spec.kind == "perfect" and not spec.exploits and _is_too_open_to_solve(position)
    )


def _is_too_open_to_solve(position: Position) -> bool:
    return has_threat_search(position.game) and len(position.legal) > _SOLVABLE_SQUARES


def _perfect(solver: Solver, position: Position, moves: Sequence[int], deadline: Deadline) -> Choice:
    """Solve the position. If there is no time for that, search as deep as the rest allows."""
    remaining, nodes = position.game.max_plies - len(position.moves), solver.nodes
    try:
        solving = deadline.share(_SOLVING_SHARE if position.game.is_usual else 1 - _SEARCHING_SHARE)
        score = solver.score(position, solving)
        return Choice(
            solver.best_move(position, moves, score, solving), score, True, remaining, solver.nodes - nodes
        )
    except OutOfTime:
        return prepare(BotSpec("alphabeta", ply=remaining), position, moves)(deadline)
