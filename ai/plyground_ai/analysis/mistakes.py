"""Explaining a match: every move's exact value, and the mistakes that can be learned from."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from plyground_ai.deadline import Deadline
from plyground_ai.features import FEATURES
from plyground_ai.human.model import Model, model_for
from plyground_games import Position
from plyground_games.analysis import Analysis, Lesson, Mark, PlyAnalysis
from plyground_games.scores import in_words, moves_to_win, sign

if TYPE_CHECKING:
    from plyground_ai.search.solver import Solver

# A person can follow a win of this many moves by the winner.
SHORT_WIN_MOVES = 4
# A move that keeps the outcome is a mistake only if it delays a win or hastens a loss by this many moves.
TELLING_MOVES = 3
TRICKY = 0.5


def analyze(end: Position, *, cap_s: float | None = None, models: Sequence[Model] = ()) -> Analysis:
    """Analyse each move that led to this position, and the position itself if the match is not over.

    Raises TimeoutError after `cap_s` seconds. One of `models` replaces the shipped human model.
    """
    from plyground_ai.search.solver import (
        solver_for,  # Here, so that only a process that searches loads Numba.
    )

    solver, deadline = solver_for(end.game), Deadline.after(cap_s)
    played: list[int | None] = [*end.moves] if end.outcome else [*end.moves, None]
    # Backwards, so that each position finds the later ones in the transposition table.
    plies = [
        _analyze_ply(solver, end.game.position(end.moves[:index]), played[index], deadline)
        for index in reversed(range(len(played)))
    ]
    plies.reverse()
    if end.game.name in FEATURES:
        plies = _with_traps(end, plies, model_for(end.game, preferred=models))
    return Analysis(end.game.name, end.moves, tuple(plies))


def error_chance(scores: dict[int, int], chances: dict[int, float]) -> float:
    best = sign(max(scores.values()))
    return sum(chance for move, chance in chances.items() if sign(scores[move]) != best)


def _with_traps(end: Position, plies: Sequence[PlyAnalysis], model: Model) -> list[PlyAnalysis]:
    from plyground_ai.human.predictor import Predictor

    predictor = Predictor(end.game, model.people())
    positions = (end.game.position(end.moves[: ply.ply - 1]) for ply in plies)
    chances = (
        error_chance(ply.scores, predictor.probabilities(each))
        for ply, each in zip(plies, positions, strict=True)
    )
    return [
        replace(ply, error_chance=round(chance, 3), tricky=chance >= TRICKY)
        for ply, chance in zip(plies, chances, strict=True)
    ]


def _analyze_ply(solver: "Solver", position: Position, move: int | None, deadline: Deadline) -> PlyAnalysis:
    scores = solver.scores(position, deadline)
    top = max(scores.values())
    best = tuple(each for each in scores if scores[each] == top)
    words = {each: in_words(position, score) for each, score in scores.items()}
    ply = len(position.moves) + 1
    if move is None:
        return PlyAnalysis(ply, scores, words, best)
    lesson = None
    if _allowed_a_short_win(position, scores[move], top):
        lesson = Lesson("allowed_win", (move, *_winning_line(solver, position.play(move), deadline)))
    if _missed_a_short_win(position, scores[move], top):
        lesson = Lesson("missed_win", _winning_line(solver, position, deadline))
    return PlyAnalysis(ply, scores, words, best, move, _mark(scores[move], top), lesson)


def _mark(score: int, top: int) -> Mark:
    if score == top:
        return "best"
    if sign(score) != sign(top):
        return "blunder"
    return "slower" if score > 0 else "faster_loss"


def _allowed_a_short_win(position: Position, score: int, top: int) -> bool:
    significant = top >= 0 or top - score >= TELLING_MOVES
    return score < 0 and significant and moves_to_win(position, score) <= SHORT_WIN_MOVES


def _missed_a_short_win(position: Position, score: int, top: int) -> bool:
    if top <= 0 or score == top:
        return False
    moves = moves_to_win(position, top)
    return moves == 1 or (moves <= SHORT_WIN_MOVES and (score <= 0 or top - score >= TELLING_MOVES))


def _winning_line(solver: "Solver", position: Position, deadline: Deadline) -> tuple[int, ...]:
    """Return best play to the end, from a position that one side wins."""
    start, score = len(position.moves), solver.score(position, deadline)
    while not position.outcome:
        position = position.play(solver.best_move(position, _blocks_first(position), score, deadline))
        score = -score
    return position.moves[start:]


def _blocks_first(position: Position) -> list[int]:
    """Order moves as a person would: even against a double threat, one of the two gets blocked."""

    def wins_allowed(move: int) -> int:
        after = position.play(move)
        outcomes = [after.play(reply).outcome for reply in after.legal]
        return sum(1 for outcome in outcomes if outcome and outcome.winner)

    return sorted(position.legal, key=wins_allowed)
