"""A tournament at one version. It is stored as JSON, so its fields are a stored format.

It holds no player's name, so renaming or deleting a player needs no change to it.
"""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from plyground_server.competitions.scoring import arena_points
from plyground_server.match.model import Bot
from plyground_server.protocol import CreateTournament, TournamentStatus

HalfPoints = tuple[int, int]


class Tally(Struct, frozen=True, omit_defaults=True):
    half_points: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    streak: int = 0
    # How many more matches they had in the first seat than in the second.
    seats: int = 0


class Entrant(Struct, frozen=True, omit_defaults=True):
    """A player's id, or a built-in bot."""

    who: int | Bot
    status: Literal["in", "away", "left", "removed"] = "in"
    is_late: bool = False
    tally: Tally = Tally()
    # The number of their latest pairing.
    latest: int | None = None

    @property
    def is_gone(self) -> bool:
        return self.status in ("left", "removed")


class Leg(Struct, frozen=True, omit_defaults=True):
    """One of a pairing's matches. `result` is for its players `one` and `two`, whatever their seats."""

    match: str | None
    result: HalfPoints | None = None
    forfeit: bool = False
    corrected: bool = False


class Pairing(Struct, frozen=True, omit_defaults=True):
    """Two entrants, by number. With no `two` it is a bye. `changed_ms` is when its last match ended."""

    round: int
    one: int
    two: int | None
    legs: tuple[Leg, ...] = ()
    done: bool = False
    changed_ms: int = 0

    @property
    def players(self) -> tuple[int, ...]:
        return (self.one,) if self.two is None else (self.one, self.two)

    @property
    def live_match(self) -> str | None:
        return self.legs[-1].match if self.legs and self.legs[-1].result is None else None

    @property
    def lead(self) -> int:
        """By how many half points `one` is ahead."""
        return sum(leg.result[0] - leg.result[1] for leg in self.legs if leg.result)


class Correction(Struct, frozen=True):
    pairing: int
    leg: int
    before: HalfPoints
    after: HalfPoints
    at_ms: int


class Tournament(Struct, omit_defaults=True):
    """A decision changes a `draft`, which replaces this once it is stored."""

    id: str
    rules: CreateTournament
    organiser: int
    created_ms: int
    version: int = 1
    status: TournamentStatus = "open"
    round: int = 0
    rounds: int | None = None
    next_round_ms: int | None = None
    ends_ms: int | None = None
    paused_ms: int | None = None
    was_stopped: bool = False
    entrants: list[Entrant] = []
    corrections: tuple[Correction, ...] = ()
    pairings: list[Pairing] = []

    def draft(self) -> "Tournament":
        return replace(self, entrants=list(self.entrants), pairings=list(self.pairings))

    def unfinished(self) -> list[int]:
        """Return the numbers of the pairings that are not done."""
        latest = {each.latest for each in self.entrants if each.latest is not None}
        return sorted(number for number in latest if not self.pairings[number].done)

    def number_of(self, player_id: int) -> int | None:
        return next((number for number, each in enumerate(self.entrants) if each.who == player_id), None)

    def player_ids(self) -> Iterator[int]:
        return (each.who for each in self.entrants if isinstance(each.who, int))

    def change(self, number: int, **fields: Any) -> None:
        self.entrants[number] = replace(self.entrants[number], **fields)

    def count(self, pairing: Pairing, index: int) -> None:
        """Add a finished match to its players' tallies."""
        leg = pairing.legs[index]
        for side, (number, half) in enumerate(zip(pairing.players, leg.result or (), strict=False)):
            was, is_met = self.entrants[number].tally, pairing.two is not None
            gained = 2 * arena_points(half, was.streak) if self.rules.format == "arena" else half
            is_scored = is_met and (leg.forfeit or leg.result != (0, 0))
            tally = Tally(
                was.half_points + gained,
                was.wins + (is_scored and half == 2),
                was.draws + (is_scored and half == 1),
                was.losses + (is_scored and half == 0),
                streak=was.streak + 1 if half == 2 else 0,
                seats=was.seats + bool(leg.match) * (1 if index % 2 == side else -1),
            )
            self.change(number, tally=tally)

    def recount(self) -> None:
        for number, each in enumerate(self.entrants):
            self.change(number, tally=Tally(self.rules.matches * each.is_late))
        for pairing in self.pairings:
            for index in range(len(pairing.legs)):
                self.count(pairing, index)
