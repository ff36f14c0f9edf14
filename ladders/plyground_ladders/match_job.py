"""One match of a ladder, played in a worker under the same referee as a live one."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass

import psutil
from msgspec.structs import replace

from plyground_ai.bots.spec import BotSpec
from plyground_ai.choice import Choice
from plyground_ai.contestant import Contestant, Loading, try_loading
from plyground_ai.errors import BadBot
from plyground_ai.external.limits import Forfeit, ResourceLimits
from plyground_ai.review import Review, review
from plyground_games import Game, Position, Seat
from plyground_games.rules import SEATS
from plyground_ladders.entrants import Entrant
from plyground_server.match import referee
from plyground_server.match.events import Created, Joined, apply, opened
from plyground_server.match.model import Terms
from plyground_server.match.slot_result import SlotResult, result_of
from plyground_server.system.ids import random_id, wall_ms

# However many bots a ladder has, a worker keeps the processes of this many.
KEPT_PROCESSES = 4
# It also keeps notebooks, which would have to be run again, until this share of the memory is in use.
KEPT_NOTEBOOKS, _NOTEBOOKS_SHARE = 100, 0.5


class _Kept(threading.local):
    """A Dask worker plays on several threads, and no two may share a bot's process."""

    def __init__(self) -> None:
        self.contestants: OrderedDict[tuple[BotSpec, ResourceLimits], Contestant] = OrderedDict()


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
        # No student's luck depends on their name, and a built-in bot draws the same numbers against each
        # outside one. So equal bots get equal results.
        seated = [own] if rival.spec.is_outside and not own.spec.is_outside else [first, second]
        names = ["" if each.digest else each.name for each in seated]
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
    forfeit = None
    try:
        for seat in SEATS:
            bots[seat - 1].begin(match.position.game, seat, job.seed_of(seat), job.terms.moves)
        while match.result is None:
            seat = match.position.turn
            choices.append(choice := bots[seat - 1].move(match.position))
            now_ms = match.updated_ms + round(1000 * choice.seconds)
            match = apply(match, referee.play_for_bot(match.version, choice, match, now_ms), now_ms)
    except Forfeit as error:
        match, forfeit = apply(match, referee.forfeit(seat, error.fault, match), match.updated_ms), error
    finally:
        for bot in bots:
            bot.finish()
    doubts = [bot.doubt for bot in bots]
    doubts[seat - 1] = doubts[seat - 1] or (doubt_about(forfeit) if forfeit else None)
    doubted = [(entrant.key, doubt) for entrant, doubt in zip(job.entrants, doubts, strict=True) if doubt]
    return result_of(match, choices, forfeit)._replace(doubts=doubted)


def doubt_about(forfeit: Forfeit) -> str | None:
    return f"The fault may be this machine's or the course's: {forfeit}" if forfeit.is_doubtful else None


def load(entrant: Entrant, game: Game, resource_limits: ResourceLimits) -> Loading:
    try:
        entrant.spec.for_game(game)
        return try_loading(_contestant(entrant, resource_limits), game)
    except BadBot as error:
        return Loading(Forfeit("crash", str(error)))


def review_of(entrant: Entrant, game: Game, resource_limits: ResourceLimits, seconds: float) -> Review:
    return review(_contestant(entrant, resource_limits), game, seconds)


def answer(
    entrant: Entrant, resource_limits: ResourceLimits, position: Position, begins_match: bool
) -> Choice:
    """Return one move of a live match, or raise Forfeit."""
    contestant = _contestant(entrant, resource_limits)
    if begins_match or not contestant.is_ready:
        contestant.begin(position.game, position.turn, opening=position.moves)
    return contestant.move(position)


def _contestant(entrant: Entrant, resource_limits: ResourceLimits) -> Contestant:
    if not entrant.spec.has_process:
        return Contestant(entrant.spec, resource_limits)
    kept, key = _kept.contestants, (entrant.spec, resource_limits)
    if key in kept:
        kept.move_to_end(key)
        return kept[key]
    kept[key] = Contestant(entrant.spec, resource_limits)
    idle = list(kept)[:-KEPT_PROCESSES]
    notebooks = [each for each in idle if kept[each].is_costly]
    memory = psutil.virtual_memory() if notebooks else None
    is_short = memory and memory.available < (1 - _NOTEBOOKS_SHARE) * memory.total
    for each in set(idle) - set(notebooks[2:] if is_short else notebooks[-KEPT_NOTEBOOKS:]):
        kept.pop(each).close()
    return kept[key]
