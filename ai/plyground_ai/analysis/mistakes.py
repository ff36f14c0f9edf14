"""Explaining a match: every move's exact value, and the mistakes that can be learned from."""

from collections.abc import Sequence
from dataclasses import replace

from plyground_ai.analysis.values import Values, values_along
from plyground_ai.bots.spec import BotSpec
from plyground_ai.deadline import Deadline, OutOfTime
from plyground_ai.features import FEATURES
from plyground_ai.human.model import Model, model_for
from plyground_games import Position
from plyground_games.analysis import Analysis, Lesson, Mark, PlyAnalysis
from plyground_games.lines import LineGame
from plyground_games.rules import other
from plyground_games.scores import moves_to_win, sign

# A person can follow a win of this many moves by the winner.
SHORT_WIN_MOVES = 4
# A move that keeps the outcome is a mistake only if it delays a win or hastens a loss by this many moves.
TELLING_MOVES = 3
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
    return Analysis(game.name, end.moves, tuple(plies))


def error_chance(scores: dict[int, int], chances: dict[int, float]) -> float:
    best = sign(max(scores.values()))
    return sum(chance for move, chance in chances.items() if sign(scores[move]) != best)


def _with_traps(
    positions: Sequence[Position], plies: Sequence[PlyAnalysis], model: Model
) -> list[PlyAnalysis]:
    from plyground_ai.human.predictor import Predictor

    predictor = Predictor(positions[0].game, model.people())

    def with_chance(position: Position, ply: PlyAnalysis) -> PlyAnalysis:
        chance = error_chance(ply.scores, predictor.probabilities(position))
        return replace(ply, error_chance=round(chance, 3), tricky=chance >= TRICKY)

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
    if _missed_a_short_win(position, score, top):
        lesson = Lesson("missed_win", _winning_line(position, deadline))
    elif _allowed_a_short_win(position, score, top):
        lesson = Lesson("allowed_win", (move, *_winning_line(position.play(move), deadline)))
    is_proven = move in values.scores and values.best[0] in values.scores
    return replace(ply, mark=_mark(score, top) if is_proven else None, lesson=lesson)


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


def _winning_line(position: Position, deadline: Deadline) -> tuple[int, ...]:
    """Return best play to the end, from a position that one side wins soon."""
    from plyground_ai.bots import searchers

    start, searcher = len(position.moves), BotSpec("alphabeta", ply=2 * SHORT_WIN_MOVES)
    while not position.outcome:
        choice = searchers.prepare(searcher, position, _blocks_first(position))(deadline)
        if not choice.exact:
            raise OutOfTime
        position = position.play(choice.move)
    return position.moves[start:]


def _blocks_first(position: Position) -> list[int]:
    """Order moves as a person would: even against a double threat, one of the two gets blocked."""
    game, cells = position.game, position.cells
    if not isinstance(game, LineGame):
        return list(position.legal)
    threats = game.threats(cells, other(position.turn))

    def wins_allowed(move: int) -> int:
        cell = game.target(cells, move)
        return (game.falls and cell - game.columns in threats) - (cell in threats)

    return sorted(position.legal, key=wins_allowed)
