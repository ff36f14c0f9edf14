"""The result of a match job as a stored match, which can be replayed like any other."""

from plyground_ai.bots.choose import ENGINE_VERSION
from plyground_games.rules import other
from plyground_server.competitions.ladders.entrants import Entrant
from plyground_server.competitions.ladders.match_job import MatchJob, Played
from plyground_server.ids import random_id
from plyground_server.match.model import Bot, Match, Terms
from plyground_server.protocol import Note
from plyground_server.store.ladders import Remark, SlotResult


def entry_of(job: MatchJob, played: Played, now_ms: int) -> SlotResult:
    set_plies = len(job.opening)
    notes = [
        Note(round(1000 * each.seconds), each.ply or None, each.capped, each.gamble)
        for each in played.answers
    ]
    match = Match(
        random_id(),
        played.end,
        (bot_of(job.entrants[0]), bot_of(job.entrants[1])),
        created_ms=now_ms,
        updated_ms=now_ms,
        terms=Terms(moves=job.opening, ladder=job.ladder),
        status="over",
        listed=True,
        notes=(*[Note(0)] * set_plies, *notes),
        result=played.result,
        source="ladder",
    )
    remarks = [
        Remark(ply, answer.score, answer.printed)
        for ply, answer in enumerate(played.answers, start=set_plies + 1)
        if answer.printed or answer.score is not None
    ]
    if played.forfeit and played.result.winner:
        loser = job.entrants[other(played.result.winner) - 1].name
        text = f"{played.forfeit.printed}{loser} forfeits: {played.forfeit.reason}"
        remarks.append(Remark(len(played.end.moves) + 1, None, text))
    # The opening has an even number of plies in both games, but a third game's need not.
    by_seat = [played.answers[(seat - set_plies) % 2 :: 2] for seat in (0, 1)]
    seconds = sum(each.seconds for each in by_seat[0]), sum(each.seconds for each in by_seat[1])
    forfeit = played.forfeit.reason if played.forfeit else None
    capped = sum(each.capped for each in played.answers)
    return SlotResult(
        played.slot.first,
        played.slot.second,
        played.slot.opening,
        match,
        seconds,
        (len(by_seat[0]), len(by_seat[1])),
        capped,
        forfeit,
        remarks,
    )


def bot_of(entrant: Entrant) -> Bot:
    return Bot(entrant.spec.public, entrant.name, ENGINE_VERSION)
