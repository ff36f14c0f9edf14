"""What a player should take from an analysis: their accuracy, a few moments, or during play a hint."""

import math
from collections.abc import Sequence

from plyground_ai.analysis.proofs import SHORT_WIN_MOVES, line_game, open_threats
from plyground_ai.analysis.values import values_along
from plyground_ai.deadline import Deadline
from plyground_games import PlyAnalysis, Position
from plyground_games.rules import other
from plyground_games.scores import moves_to_win

MOMENTS_A_SEAT = 3
# A better move that people find less often than this is not one that they could have got right.
FINDABLE = 0.05


def accuracy(judged: Sequence[tuple[Position, PlyAnalysis]]) -> float | None:
    """Return 100 less the mean cost of one seat's moves. Those with nothing to choose are left out."""
    costs = [_cost(*each) for each in judged if each[1].mark and len(set(each[1].scores.values())) > 1]
    return round(100 * (1 - sum(costs) / len(costs)), 1) if costs else None


def _cost(position: Position, ply: PlyAnalysis) -> float:
    """A mistake with a proof of n moves costs 2 / (n + 1): all for a win at once, and little for a deep
    one.
    """
    if not (ply.reason or ply.mark == "blunder"):
        return 0.0
    scores = ply.scores[ply.move or 0], ply.scores[ply.best[0]]
    length = ply.reason.length if ply.reason else min(moves_to_win(position, each) for each in scores if each)
    return 2 / (length + 1)


def moments(plies: Sequence[PlyAnalysis]) -> tuple[int, ...]:
    """Rank the mistakes that have a reason. One that was made again and again counts once."""
    ranked = sorted(
        (ply for ply in plies if ply.reason and _findable(ply) >= FINDABLE), key=_worth, reverse=True
    )
    chosen: list[PlyAnalysis] = []
    for ply in ranked:
        own = [each.reason for each in chosen if each.reason and each.ply % 2 == ply.ply % 2]
        if (
            ply.reason
            and len(own) < MOMENTS_A_SEAT
            and not any({*each.cells} & {*ply.reason.cells} for each in own)
        ):
            chosen.append(ply)
    return tuple(ply.ply for ply in chosen)


def _findable(ply: PlyAnalysis) -> float:
    return 1.0 if ply.findable is None else ply.findable


def _worth(ply: PlyAnalysis) -> float:
    assert ply.reason is not None
    return math.sqrt(_findable(ply)) * (1 + 3 * (ply.mark == "blunder")) / ply.reason.length


def hint(position: Position, cap_s: float | None = None) -> tuple[int, str]:
    """Return a best move, and what it does."""
    (values,) = values_along([position], [None], Deadline.after(cap_s))
    game, threats = line_game(position), open_threats(position, other(position.turn))
    middle = (game.highest_move + 1) / 2
    move = min(
        values.best, key=lambda each: (game.target(position.cells, each) not in threats, abs(each - middle))
    )
    after, score, words = position.play(move), values.scores.get(move), values.words(position)[move]
    place = f"{game.move_word.capitalize()} {move}"
    if after.outcome and after.outcome.winner:
        return move, f"{place} wins now."
    outlook = "It is the search's choice." if score is None else f"With best play it {words}."
    if score is not None and score < 0:
        outlook = f"With best play all is lost, but this holds out longest: it {words}."
    if after.last_cell in threats:
        return move, f"{place} blocks the opponent's threat. {outlook}"
    if score and score > 0 and moves_to_win(position, score) <= SHORT_WIN_MOVES:
        is_double = len(open_threats(after, position.turn)) > 1
        return move, f"{place} {'makes a double threat' if is_double else 'begins a forced win'}. {outlook}"
    return move, f"Try {place.lower()}. {outlook}"
