"""A finished match as the result of a ladder's slot, wherever it was played."""

from collections.abc import Sequence
from typing import NamedTuple

from plyground_ai.choice import Choice
from plyground_ai.external.limits import Forfeit
from plyground_server.match.model import Match
from plyground_server.match.view import player_of
from plyground_server.pairing.scoring import half_points


class Remark(NamedTuple):
    """A bot's own score for a ply, and what it printed. It may hold paths, so no route serves it."""

    ply: int
    score: float | None
    text: str


class SlotRow(NamedTuple):
    """A row of `slots`, without the ladder's name. `half_points` are the first seat's."""

    first: str
    second: str
    opening: int
    match: str
    half_points: int
    seconds1: float
    seconds2: float
    moves1: int
    moves2: int
    capped: int
    forfeit: str | None


class SlotResult(NamedTuple):
    match: Match
    row: SlotRow
    remarks: Sequence[Remark]
    # Each bot that may have been wronged in it, and how.
    doubts: Sequence[tuple[str, str]] = ()


def result_of(match: Match, choices: Sequence[Choice] = (), forfeit: Forfeit | None = None) -> SlotResult:
    """`choices`, one for each move played, time a match more finely than its notes, and add remarks."""
    result, set_plies = match.result, len(match.terms.moves)
    assert result is not None
    assert match.terms.opening is not None
    names = [player_of(each).name for each in match.players if each]
    notes = match.notes[set_plies:]
    seconds = [each.seconds for each in choices] or [note.ms / 1000 for note in notes]
    one, two = (seconds[(seat - set_plies) % 2 :: 2] for seat in (0, 1))
    remarks = [
        Remark(ply, each.score, each.printed)
        for ply, each in enumerate(choices, start=set_plies + 1)
        if each.printed or each.score is not None
    ]
    fault = None
    if result.winner and not match.position.outcome:
        fault = forfeit.reason if forfeit else f"it lost a live match ({result.reason})"
    if result.winner and forfeit:
        text = f"{forfeit.printed}The {'second' if result.winner == 1 else 'first'} player forfeits: {fault}"
        remarks.append(Remark(len(match.position.moves) + 1, None, text))
    capped = sum(note.capped for note in notes)
    row = *names, match.terms.opening, match.id, half_points(result), sum(one), sum(two), len(one), len(two)
    return SlotResult(match, SlotRow._make((*row, capped, fault)), remarks)
