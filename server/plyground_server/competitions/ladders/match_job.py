"""One match of a ladder, played in a worker under the same referee as a live one."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import psutil
from msgspec.structs import replace

from plyground_ai.choice import Choice
from plyground_ai.contestant import Contestant
from plyground_ai.external.limits import Forfeit, ResourceLimits
from plyground_games import Position, Seat
from plyground_games.rules import SEATS
from plyground_server.competitions.ladders.entrants import Entrant
from plyground_server.competitions.ladders.slots import result_of
from plyground_server.ids import random_id, wall_ms
from plyground_server.match import referee
from plyground_server.match.events import Created, Joined, apply, opened
from plyground_server.match.model import Terms
from plyground_server.store.ladders import SlotResult

T = TypeVar("T")

# However many bots a ladder has, a worker keeps the processes of this many.
KEPT_PROCESSES = 4


class _Kept(threading.local):
    """A Dask worker plays on several threads, and no two may share a bot's process."""

    def __init__(self) -> None:
        self.contestants: OrderedDict[tuple[Entrant, ResourceLimits], Contestant] = OrderedDict()


_kept = _Kept()


@dataclass(frozen=True, slots=True)
class MatchJob:
    game: str
    entrants: tuple[Entrant, Entrant]
    terms: Terms
    seed: int
    resource_limits: ResourceLimits

    def seed_of(self, seat: Seat) -> int:
        """Return a seed that depends on the slot, and so not on which worker plays it, or when."""
        first, second = self.entrants
        own, rival = (first, second) if seat == 1 else (second, first)
        # A built-in bot draws the same numbers against each outside one, so equal bots get equal results.
        names = (
            (own.name,) if rival.spec.is_outside and not own.spec.is_outside else (first.name, second.name)
        )
        text = repr((self.seed, *names, self.terms.opening, seat))
        return int.from_bytes(hashlib.sha256(text.encode()).digest()[:7])


def play_all(jobs: Sequence[MatchJob]) -> list[SlotResult]:
    return [play(job) for job in jobs]


def play(job: MatchJob) -> SlotResult:
    first, second = job.entrants
    created = Created(job.game, 1, first.as_player, terms=job.terms)
    match = replace(opened(random_id(), created, [Joined(2, second.as_player)], wall_ms()), source="ladder")
    bots = [_contestant(entrant, job.resource_limits) for entrant in job.entrants]
    choices: list[Choice] = []
    seat: Seat = 1
    try:
        for seat in SEATS:
            bots[seat - 1].begin(match.position.game, seat, job.seed_of(seat))
        while match.result is None:
            seat = match.position.turn
            choices.append(choice := bots[seat - 1].move(match.position))
            now_ms = match.updated_ms + round(1000 * choice.seconds)
            match = apply(match, referee.play_for_bot(match.version, choice, match, now_ms), now_ms)
    except Forfeit as forfeit:
        return result_of(
            apply(match, referee.forfeit(seat, forfeit.fault, match), match.updated_ms), choices, forfeit
        )
    finally:
        for bot in bots:
            bot.finish()
    return result_of(match, choices)


def answer(
    entrant: Entrant, resource_limits: ResourceLimits, position: Position, begins_match: bool
) -> Choice:
    """Return one move of a live match, or raise Forfeit."""
    contestant = _contestant(entrant, resource_limits)
    if begins_match or not contestant.is_ready:
        contestant.begin(position.game, position.turn)
    return contestant.move(position)


def at_low_priority(work: Callable[..., T], *arguments: object) -> T:
    """Call a function at the lowest CPU priority, which the bots that it starts inherit."""
    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
    return work(*arguments)


def _contestant(entrant: Entrant, resource_limits: ResourceLimits) -> Contestant:
    if not entrant.spec.has_process:
        return Contestant(entrant.spec, resource_limits)
    kept, key = _kept.contestants, (entrant, resource_limits)
    if key not in kept:
        kept[key] = Contestant(entrant.spec, resource_limits)
    kept.move_to_end(key)
    while len(kept) > KEPT_PROCESSES:
        kept.popitem(last=False)[1].close()
    return kept[key]
