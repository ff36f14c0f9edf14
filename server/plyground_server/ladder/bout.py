"""One match of a ladder, refereed in a worker."""

import hashlib
from collections import OrderedDict
from dataclasses import dataclass, field

from plyground_ai.outside.contestant import Contestant
from plyground_ai.outside.terms import Allowance, Answer, Forfeit
from plyground_ai.spec import BotSpec
from plyground_games import Game, Position, Seat
from plyground_games.rules import SEATS, other
from plyground_server.ladder.entrants import Entrant
from plyground_server.protocol import Result

# However many bots a ladder has, a worker keeps the processes of this many.
KEPT_PROCESSES = 4
_kept: OrderedDict[tuple[Entrant, Allowance], Contestant] = OrderedDict()


@dataclass(frozen=True, slots=True)
class Slot:
    """One of the matches that a ladder consists of."""

    first: str
    second: str
    opening: int


@dataclass(frozen=True, slots=True)
class Bout:
    game: Game
    slot: Slot
    entrants: tuple[Entrant, Entrant]
    opening: tuple[int, ...]
    seed: int
    allowance: Allowance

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


def play(bout: Bout) -> Played:
    position, answers = bout.game.position(bout.opening), list[Answer]()
    bots = {seat: _contestant(bout, seat) for seat in SEATS}
    at_fault: Seat = 1
    try:
        for at_fault in SEATS:
            bots[at_fault].begin(bout.seed_of(at_fault))
        while not position.outcome:
            at_fault = position.turn
            answers.append(bots[at_fault].move(position))
            position = position.play(answers[-1].move)
    except Forfeit as forfeit:
        return Played(bout.slot, position, Result(other(at_fault), forfeit.fault), answers, forfeit)
    return Played(bout.slot, position, Result(position.outcome.winner, position.outcome.reason), answers)


def fault_on_loading(spec: BotSpec, game: Game, allowance: Allowance) -> str | None:
    """Return why a bot cannot even begin a match, if it cannot."""
    contestant = None
    try:
        contestant = Contestant(spec.for_game(game), allowance)
        contestant.begin()
        if not spec.is_outside:  # Its files are read by its first move.
            Contestant(spec, Allowance(move_s=0.001)).move(game.position())
    except (Forfeit, ValueError) as error:
        return str(error)
    finally:
        if contestant:
            contestant.close()
    return None


def _contestant(bout: Bout, seat: Seat) -> Contestant:
    entrant = bout.entrants[seat - 1]
    if not entrant.spec.is_outside:
        return Contestant(entrant.spec, bout.allowance)
    key = entrant, bout.allowance
    if key not in _kept:
        _kept[key] = Contestant(entrant.spec, bout.allowance)
    _kept.move_to_end(key)
    while len(_kept) > KEPT_PROCESSES:
        _kept.popitem(last=False)[1].close()
    return _kept[key]
