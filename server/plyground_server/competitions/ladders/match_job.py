"""One match of a ladder, refereed in a worker."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

import psutil

from plyground_ai.bots.spec import BotSpec
from plyground_ai.external.contestant import Contestant
from plyground_ai.external.limits import Answer, Forfeit, ResourceLimits
from plyground_games import Game, Position, Seat
from plyground_games.rules import SEATS, other
from plyground_server.competitions.ladders.entrants import Entrant
from plyground_server.protocol import Result

T = TypeVar("T")

# However many bots a ladder has, a worker keeps the processes of this many.
KEPT_PROCESSES = 4


class _Kept(threading.local):
    """A Dask worker plays on several threads, and no two may share a bot's process."""

    def __init__(self) -> None:
        self.contestants: OrderedDict[tuple[Entrant, ResourceLimits], Contestant] = OrderedDict()


_kept = _Kept()


@dataclass(frozen=True, slots=True)
class Slot:
    """One of the matches that a ladder consists of."""

    first: str
    second: str
    opening: int


@dataclass(frozen=True, slots=True)
class MatchJob:
    ladder: str
    game: Game
    slot: Slot
    entrants: tuple[Entrant, Entrant]
    opening: tuple[int, ...]
    seed: int
    resource_limits: ResourceLimits

    def seed_of(self, seat: Seat) -> int:
        """Return a seed that depends on the slot, and so not on which worker plays it, or when."""
        text = repr((self.seed, self.slot.first, self.slot.second, self.slot.opening, seat))
        return int.from_bytes(hashlib.sha256(text.encode()).digest()[:7])


@dataclass(frozen=True, slots=True)
class Played:
    """`answers` has one for each move after the opening."""

    slot: Slot
    end: Position
    result: Result
    answers: list[Answer] = field(default_factory=list)
    forfeit: Forfeit | None = None


def play(job: MatchJob) -> Played:
    position, answers = job.game.position(job.opening), list[Answer]()
    bots = {seat: _contestant(job.entrants[seat - 1], job.resource_limits) for seat in SEATS}
    at_fault: Seat = 1
    try:
        for at_fault in SEATS:
            bots[at_fault].begin(job.seed_of(at_fault))
        while not position.outcome:
            at_fault = position.turn
            answers.append(bots[at_fault].move(position))
            position = position.play(answers[-1].move)
    except Forfeit as forfeit:
        return Played(job.slot, position, Result(other(at_fault), forfeit.fault), answers, forfeit)
    return Played(job.slot, position, Result(position.outcome.winner, position.outcome.reason), answers)


def fault_on_loading(spec: BotSpec, game: Game, resource_limits: ResourceLimits) -> str | None:
    """Return why a bot cannot even begin a match, if it cannot."""
    contestant = None
    try:
        contestant = Contestant(spec.for_game(game), resource_limits)
        contestant.begin()
        if not spec.is_outside:  # Its files are read by its first move.
            Contestant(spec, ResourceLimits(move_s=0.001)).move(game.position())
    except (Forfeit, ValueError) as error:
        return str(error)
    finally:
        if contestant:
            contestant.close()
    return None


def answer(
    entrant: Entrant, resource_limits: ResourceLimits, position: Position, begins_match: bool
) -> Answer:
    """Return one move of a match that is refereed elsewhere, or raise Forfeit."""
    contestant = _contestant(entrant, resource_limits)
    if begins_match or not contestant.is_ready:
        contestant.begin()
    return contestant.move(position)


def at_low_priority(work: Callable[..., T], *arguments: object) -> T:
    """Call a function at the lowest CPU priority, which the bots that it starts inherit."""
    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
    return work(*arguments)


def _contestant(entrant: Entrant, resource_limits: ResourceLimits) -> Contestant:
    if not entrant.spec.is_outside:
        return Contestant(entrant.spec, resource_limits)
    kept, key = _kept.contestants, (entrant, resource_limits)
    if key not in kept:
        kept[key] = Contestant(entrant.spec, resource_limits)
    kept.move_to_end(key)
    while len(kept) > KEPT_PROCESSES:
        kept.popitem(last=False)[1].close()
    return kept[key]
