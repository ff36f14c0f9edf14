"""Running a ladder: finding the slots that are still empty, and filling each once."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from itertools import islice

import sqlalchemy as sa

from plyground_ai.external.limits import GRACE_S
from plyground_games import BadInput, game_named
from plyground_server.competitions.ladders import pairings
from plyground_server.competitions.ladders.entrants import Entrant
from plyground_server.competitions.ladders.match_job import MatchJob, Played, Slot, play
from plyground_server.competitions.ladders.openings import openings
from plyground_server.competitions.ladders.plan import Plan
from plyground_server.competitions.ladders.record import entry_of
from plyground_server.competitions.ladders.sprt import Sprt
from plyground_server.ids import wall_ms
from plyground_server.store import journal, ladders
from plyground_server.store.access.database import Database

# Matches that end within this time of each other share a commit.
COMMIT_S = 0.3
# Jobs handed out for each worker, so that none idles during a commit.
_AHEAD = 16


class Run:
    def __init__(self, plan: Plan, entrants: Sequence[Entrant], database: Database, pool: Executor) -> None:
        self.plan, self.game = plan, game_named(plan.game)
        self.entrants = {entrant.name: entrant for entrant in entrants}
        self._database, self._pool = database, pool
        self.rounds = (plan.rounds or pairings.swiss_rounds(len(entrants))) if plan.format == "swiss" else 1
        self._openings = pool.submit(openings, self.game, plan.seed, self.rounds * plan.pairs_wanted).result()
        self.pairs = min(plan.pairs_wanted, len(self._openings) // self.rounds)
        if not self.pairs:
            raise BadInput(
                f"There are {len(self._openings)} balanced openings, too few for {self.rounds} rounds."
            )
        self.sprt = None
        if plan.sprt:
            self.sprt = Sprt(entrants[0].name, entrants[1].name, plan.elo0, plan.elo1)
            self._recall_sprt(self.sprt)

    @property
    def scope(self) -> ladders.Scope:
        counted = self.sprt.pairs if self.sprt and self.sprt.decided else self.rounds * self.pairs
        return ladders.Scope(self.plan.title, list(self.entrants), counted)

    @property
    def total(self) -> int:
        return 2 * self.pairs * self.rounds * len(self._pairings(0))

    def remaining(self) -> int:
        if self.sprt and self.sprt.decided:
            return 0
        with self._database.reader.connect() as connection:
            if self.plan.format == "swiss":
                return self.total - sum(each.matches for each in ladders.tallies(connection, self.scope))
        return sum(1 for _ in self._empty_slots(0))

    def longest_match_s(self) -> float:
        """Return how long a match takes if both bots use all of their time."""
        resource_limits = self.plan.resource_limits
        banks = min(2, sum(entrant.spec.kind == "kaggle" for entrant in self.entrants.values()))
        return (self.game.max_plies - len(self._openings[0])) * (
            resource_limits.move_s + GRACE_S
        ) + banks * resource_limits.bank_s

    def play(self, workers: int, on_stored: Callable[[int], object]) -> None:
        """Play and store the remaining matches. A Swiss round is paired once the last is complete."""
        for number in range(self.rounds):
            self._fill(map(self._job, self._empty_slots(number)), workers * _AHEAD, on_stored)

    def _fill(self, jobs: Iterator[MatchJob], ahead: int, on_stored: Callable[[int], object]) -> None:
        running: dict[Future[Played], MatchJob] = {}
        unsaved: list[ladders.SlotResult] = []
        saved_at = time.monotonic()
        try:
            while not (self.sprt and self.sprt.decided):
                running |= {self._pool.submit(play, job): job for job in islice(jobs, ahead - len(running))}
                if not running:
                    break
                for future in wait(running, COMMIT_S, FIRST_COMPLETED).done:
                    unsaved.append(entry := entry_of(running.pop(future), future.result(), wall_ms()))
                    if self.sprt:
                        self.sprt.add(entry.opening, entry.first, ladders.half_points(entry.match))
                if time.monotonic() - saved_at >= COMMIT_S:
                    entries, unsaved, saved_at = unsaved, [], time.monotonic()
                    on_stored(self._store(entries))
        finally:
            on_stored(self._store(unsaved))

    def _store(self, entries: Sequence[ladders.SlotResult]) -> int:
        if entries:
            try:
                with self._database.writing() as connection:
                    journal.add_ladder_matches(connection, self.plan.title, entries)
            except sa.exc.IntegrityError:
                raise BadInput(f"Another process is playing the ladder {self.plan.title} too.") from None
        return len(entries)

    def _pairings(self, round_number: int) -> list[pairings.Pairing]:
        names = list(self.entrants)
        if self.plan.format != "swiss":
            return (pairings.gauntlet if self.plan.format == "gauntlet" else pairings.round_robin)(names)
        names.sort()
        random.Random(self.plan.seed).shuffle(names)
        with self._database.reader.connect() as connection:
            earlier = ladders.Scope(self.plan.title, names, round_number * self.pairs)
            return pairings.swiss(names, ladders.tallies(connection, earlier))

    def _empty_slots(self, round_number: int) -> Iterator[Slot]:
        """Go pairing by pairing, so that a worker can keep using the same bots' processes."""
        for one, two in self._pairings(round_number):
            seatings = {seating: self._played(*seating) for seating in ((one, two), (two, one))}
            for opening in range(round_number * self.pairs, (round_number + 1) * self.pairs):
                yield from (
                    Slot(*seating, opening) for seating, done in seatings.items() if opening not in done
                )

    def _played(self, first: str, second: str) -> dict[int, int]:
        with self._database.reader.connect() as connection:
            return ladders.played(connection, self.plan.title, first, second)

    def _recall_sprt(self, sprt: Sprt) -> None:
        for first, second in ((sprt.new, sprt.old), (sprt.old, sprt.new)):
            for opening, half_points in self._played(first, second).items():
                if opening < self.pairs:
                    sprt.add(opening, first, half_points)

    def _job(self, slot: Slot) -> MatchJob:
        entrants = self.entrants[slot.first], self.entrants[slot.second]
        return MatchJob(
            self.plan.title,
            self.game,
            slot,
            entrants,
            self._openings[slot.opening],
            self.plan.seed,
            self.plan.resource_limits,
        )
