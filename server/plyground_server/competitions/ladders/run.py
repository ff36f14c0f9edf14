"""`plyground ladder`: play a ladder's empty slots on a pool, and store each result once."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

import sqlalchemy as sa

from plyground_ai.external.limits import GRACE_S
from plyground_games import BadInput, game_named
from plyground_server.competitions.ladders import admission
from plyground_server.competitions.ladders.dask_pool import cluster_at
from plyground_server.competitions.ladders.entrants import Entrant, entrants_from
from plyground_server.competitions.ladders.match_job import MatchJob, play_all
from plyground_server.competitions.ladders.openings import openings
from plyground_server.competitions.ladders.plan import Plan
from plyground_server.competitions.ladders.report import report_on
from plyground_server.competitions.ladders.results import Report
from plyground_server.competitions.ladders.schedule import Schedule, Slot, rounds_of
from plyground_server.competitions.ladders.sprt import Sprt
from plyground_server.store import journal, ladders
from plyground_server.store.access.database import Database
from plyground_server.workers.pool import WorkerPool

# Matches that end within this time of each other share a commit.
COMMIT_S = 0.3
# Batches handed out for each worker, so that none idles during a commit.
_AHEAD = 16
# Matches are handed out in batches that take about this long, since each hand-over has a cost.
_BATCH_S, _LARGEST_BATCH = 0.02, 50


@contextmanager
def resumed(
    plan: Plan,
    base: Path,
    db: str,
    where: int | str,
    replaced: Sequence[str],
    on_left_out: Callable[[str, str], None],
) -> Iterator["Run"]:
    """Open a ladder, new or begun. `where` is a number of local workers, or a Dask scheduler's address."""
    entrants = entrants_from(plan.bots, base)
    with cluster_at(where) if isinstance(where, str) else _local(where) as (pool, workers):
        entrants = admission.able(plan, entrants, pool, on_left_out)
        with closing(Database(db, creating=True)) as database, database.explaining_failure():
            with database.writing() as connection:
                admission.register(connection, plan, entrants, replaced)
            run = Run(plan, entrants, database, pool, workers)
            # An unchanged bot is replaced only in a finished ladder, so that repeating a command resumes it.
            if replaced and not run.remaining():
                with database.writing() as connection:
                    admission.register(connection, plan, entrants, replaced, even_unchanged=True)
                run = Run(plan, entrants, database, pool, workers)
            yield run


@contextmanager
def _local(workers: int) -> Iterator[tuple[Executor, int]]:
    with WorkerPool(workers) as pool:
        yield pool, workers


class Run:
    def __init__(
        self, plan: Plan, entrants: Sequence[Entrant], database: Database, pool: Executor, workers: int
    ) -> None:
        self.plan, self.entrants = plan, {entrant.name: entrant for entrant in entrants}
        self._database, self._pool, self._workers = database, pool, workers
        wanted = rounds_of(plan, len(entrants)) * plan.pairs_wanted
        found = pool.submit(openings, game_named(plan.game), plan.seed, wanted).result()
        self.schedule = schedule = Schedule(plan, list(self.entrants), found)
        with database.reader.connect() as connection:
            self.total = 2 * schedule.pairs * schedule.rounds * len(schedule.pairings(connection))
            self.sprt = self._test_so_far(connection) if plan.sprt else None

    def remaining(self) -> int:
        if self.sprt and self.sprt.decided:
            return 0
        if self.plan.format != "swiss":
            return sum(1 for _ in self._empty_slots(0))
        with self._database.reader.connect() as connection:
            return self.total - sum(each.matches for each in ladders.seating_totals(connection, self._scope))

    def longest_s(self, matches: int) -> float:
        """Return how long so many matches take if every bot uses all of its time."""
        limits, plies = (
            self.plan.resource_limits,
            game_named(self.plan.game).max_plies - len(self.schedule.openings[0]),
        )
        banks = min(2, sum(entrant.spec.kind == "kaggle" for entrant in self.entrants.values()))
        return -(-matches // self._workers) * (plies * (limits.move_s + GRACE_S) + banks * limits.bank_s)

    def play(self, on_stored: Callable[[int], object]) -> None:
        """Play and store the remaining matches. A Swiss round is paired once the last is complete."""
        for number in range(self.schedule.rounds):
            self._fill(map(self._job, self._empty_slots(number)), on_stored)

    def report(self) -> Report:
        with self._database.reader.connect() as connection:
            return report_on(connection, self._scope, self.plan.anchor)

    @property
    def _scope(self) -> ladders.Scope:
        counted = (
            self.sprt.pairs if self.sprt and self.sprt.decided else self.schedule.rounds * self.schedule.pairs
        )
        return ladders.Scope(self.plan.title, list(self.entrants), counted)

    def _fill(self, jobs: Iterator[MatchJob], on_stored: Callable[[int], object]) -> None:
        running: set[Future[list[ladders.SlotResult]]] = set()
        unsaved: list[ladders.SlotResult] = []
        saved_at, batches = time.monotonic(), _Batches(jobs)
        try:
            while not (self.sprt and self.sprt.decided):
                wanted = self._workers * _AHEAD - len(running)
                running.update(self._pool.submit(play_all, batch) for batch in islice(batches, wanted))
                if not running:
                    break
                done, running = wait(running, COMMIT_S, FIRST_COMPLETED)
                for played in (each for future in done for each in future.result()):
                    unsaved.append(played)
                    batches.note(played.row)
                    if self.sprt:
                        self.sprt.add(played.row.opening, played.row.first, played.row.half_points)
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

    def _empty_slots(self, round_number: int) -> Iterator[Slot]:
        """Go pairing by pairing, so that a worker can keep using the same bots' processes."""
        with self._database.reader.connect() as connection:
            pairings = self.schedule.pairings(connection, round_number)
        for pairing in pairings:
            with self._database.reader.connect() as connection:
                slots = self.schedule.empty_slots(connection, pairing, round_number)
            yield from slots

    def _job(self, slot: Slot) -> MatchJob:
        return self.schedule.job(slot, self.entrants[slot.first], self.entrants[slot.second])

    def _test_so_far(self, connection: sa.Connection) -> Sprt:
        new, old = self.entrants
        sprt = Sprt(new, old, self.plan.elo0, self.plan.elo1)
        for first, second in ((new, old), (old, new)):
            for opening, half_points in ladders.played(connection, self.plan.title, first, second).items():
                if opening < self.schedule.pairs:
                    sprt.add(opening, first, half_points)
        return sprt


class _Batches(Iterator[list[MatchJob]]):
    """Groups jobs by how long their bots took last time. A bot that has not played yet counts as slow."""

    def __init__(self, jobs: Iterator[MatchJob]) -> None:
        self._jobs = jobs
        self._match_s: dict[str, float] = {}

    def note(self, row: ladders.SlotRow) -> None:
        self._match_s |= {row.first: row.seconds1, row.second: row.seconds2}

    def __next__(self) -> list[MatchJob]:
        batch, seconds = [], 0.0
        for job in self._jobs:
            batch.append(job)
            seconds += sum(self._match_s.get(each.name, _BATCH_S) for each in job.entrants)
            if seconds >= _BATCH_S or len(batch) == _LARGEST_BATCH:
                break
        if not batch:
            raise StopIteration
        return batch
