"""Explaining a match: every move's exact value, and the mistakes that can be learned from."""

from collections.abc import Sequence
from dataclasses import replace

from plyground_ai.analysis import coach, proofs
from plyground_ai.analysis.reasons import reason_for
from plyground_ai.analysis.values import Values, values_along
from plyground_ai.deadline import Deadline
from plyground_ai.features import FEATURES
from plyground_ai.human.model import Model, model_for
from plyground_games import Position
from plyground_games.analysis import Analysis, Lesson, Mark, PlyAnalysis
from plyground_games.lines import LineGame
from plyground_games.scores import sign

TRICKY = 0.5


def analyze(
    end: Position, *, cap_s: float | None = None, models: Sequence[Model] = (), set_plies: int = 0
) -> Analysis:
    """Analyse each move that led to this position, and the position itself if the match is not over.

    The first `set_plies` moves were nobody's choice, and are not judged. Raises TimeoutError after
    `cap_s` seconds. One of `models` replaces the shipped human model.
    """
    game, deadline = end.game, Deadline.after(cap_s)
    played: list[int | None] = [*end.moves] if end.outcome else [*end.moves, None]
    positions = [game.position(end.moves[:index]) for index in range(len(played))]
    plies = [
        _analyze_ply(position, move, values, len(position.moves) < set_plies, deadline)
        for position, move, values in zip(
            positions, played, values_along(positions, played, deadline, set_plies), strict=True
        )
    ]
    if game.name in FEATURES or not game.is_usual:
        plies = _with_traps(positions, plies, model_for(game, preferred=models))
    judged = list(zip(positions, plies, strict=True))
    accuracy = coach.accuracy(judged[::2]), coach.accuracy(judged[1::2])
    return Analysis(game.name, end.moves, tuple(plies), accuracy, coach.moments(plies))


def error_chance(scores: dict[int, int], chances: dict[int, float]) -> float:
    best = sign(max(scores.values()))
    return sum(chance for move, chance in chances.items() if sign(scores[move]) != best)


def _with_traps(
    positions: Sequence[Position], plies: Sequence[PlyAnalysis], model: Model
) -> list[PlyAnalysis]:
    from plyground_ai.human.predictor import Predictor

    predictor = Predictor(positions[0].game, model.people())

    def with_chance(position: Position, ply: PlyAnalysis) -> PlyAnalysis:
        chance = error_chance(ply.scores, chances := predictor.probabilities(position))
        findable = round(sum(chances[move] for move in ply.good), 3) if ply.reason else None
        return replace(ply, error_chance=round(chance, 3), tricky=chance >= TRICKY, findable=findable)

    return [with_chance(*each) if each[1].exact else each[1] for each in zip(positions, plies, strict=True)]


def _analyze_ply(
    position: Position, move: int | None, values: Values, preset: bool, deadline: Deadline
) -> PlyAnalysis:
    ply = PlyAnalysis(
        len(position.moves) + 1,
        values.scores,
        values.words(position),
        values.best,
        move,
        preset=preset,
        exact=values.exact,
        estimates=values.estimates,
    )
    if move is None or preset:
        return ply
    # A move with only an estimate is taken for a draw here. That can make a lesson, but never a mark.
    score, top = values.scores.get(move, 0), values.scores.get(values.best[0], 0)
    lesson = None
    if proofs.misses_a_short_win(position, score, top):
        lesson = Lesson("missed_win", proofs.winning_line(position, deadline))
    elif proofs.allows_a_short_win(position, score, top):
        lesson = Lesson("allowed_win", (move, *proofs.winning_line(position.play(move), deadline)))
    is_proven = move in values.scores and values.best[0] in values.scores
    ply = replace(ply, mark=_mark(score, top) if is_proven else None, lesson=lesson)
    return _with_reason(position, ply, move, deadline) if isinstance(position.game, LineGame) else ply


def _mark(score: int, top: int) -> Mark:
    if score == top:
        return "best"
    if sign(score) != sign(top):
        return "blunder"
    return "slower" if score > 0 else "faster_loss"


def _with_reason(position: Position, ply: PlyAnalysis, move: int, deadline: Deadline) -> PlyAnalysis:
    better = next(each for each in proofs.blocks_first(position) if each in ply.best)
    if (reason := reason_for(position, move, ply.scores, better, deadline)) is None:
        return ply
    top = ply.scores.get(better, 0)

    def is_good(score: int) -> bool:
        is_short = proofs.misses_a_short_win(position, score, top) or proofs.allows_a_short_win(
            position, score, top
        )
        return sign(score) == sign(top) and not is_short

    scores = dict.fromkeys(ply.estimates, 0) | ply.scores
    return replace(ply, reason=reason, good=tuple(each for each in sorted(scores) if is_good(scores[each])))
