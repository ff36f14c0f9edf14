"""The runner: it plays a ladder's empty slots on a pool, and stores each result once."""

import dataclasses
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from functools import partial
from itertools import islice

import sqlalchemy as sa
from msgspec.structs import replace

from plyground_games import BadInput, game_named
from plyground_games.notation import unpacked
from plyground_ladders.course.marks import store_marks
from plyground_ladders.entrants import Entrant
from plyground_ladders.field import Field
from plyground_ladders.match_job import MatchJob, play_all, review_of
from plyground_ladders.openings import duplicates_in, openings_for
from plyground_ladders.pace import Pace
from plyground_ladders.plan import Plan
from plyground_ladders.schedule import Schedule, Slot, rounds_of
from plyground_ladders.sprt import Sprt
from plyground_server.match.slot_result import SlotResult, SlotRow
from plyground_server.store import journal, ladder_setups, ladders
from plyground_server.store.access.database import Database
from plyground_server.store.ladder_setups import Setup
from plyground_server.system.ids import wall_ms

# Matches that end within this time of each other share a commit.
COMMIT_S = 0.3
_ALIVE_S = 3.0
# Batches handed out for each worker, so that none idles during a commit.
_AHEAD = 16
# Matches are handed out in batches that take about this long, since each hand-over has a cost.
_BATCH_S, _LARGEST_BATCH = 0.02, 50


class Runner:
    def __init__(
        self,
        plan: Plan,
        field: Field,
        keys: Mapping[str, str],
        database: Database,
        pool: Executor,
        workers: int,
        *,
        is_standing: bool = False,
        openings: Sequence[tuple[int, ...]] | None = None,
    ) -> None:
        """A standing ladder needs its openings however few its bots are, since others will come.

        The `openings` of an earlier runner of the same plan spare finding them again.
        """
        self.plan = plan
        self._database = database
        self._formula = field.checks.formula() if field.checks and field.checks.has_formula else None
        self._pool = pool
        self._workers = workers
        entrants = [dataclasses.replace(each, key=keys[each.name]) for each in field.entrants]
        if plan.format == "swiss":  # By their contents, since a draw by name would give pseudonyms away.
            entrants.sort(key=lambda each: (each.fingerprint if each.spec.is_local else "", each.name))
        self.entrants = {entrant.key: entrant for entrant in entrants}
        self._setup, self._alive_at = Setup(), 0.0
        self._pace = Pace((), 0)
        baselines = [keys[name] for name in field.baselines]
        others = len(self.entrants) - len(baselines)
        is_all_baselines = plan.openings is None and (plan.format == "baselines" or others == 1)
        if openings is None:
            openings = [] if is_all_baselines and not is_standing else self._choose_openings(others)
        self.schedule = Schedule(plan, list(self.entrants), openings, baselines)
        with database.reader.connect() as connection:
            self.total = self.schedule.total(connection)
            self.sprt = self._test_so_far(connection) if plan.sprt else None

    def publish(self, setup: Setup) -> None:
        """Store what the table consists of."""
        total = 2 * self.sprt.pairs if self.sprt and self.sprt.is_over else self.total
        self._setup = replace(setup, openings=self._scope.openings, total=total)
        with self._database.writing() as connection:
            ladder_setups.set_setup(connection, self.plan.title, self._setup)

    def remaining(self) -> int:
        if self.sprt and self.sprt.is_over:
            return 0
        if self.plan.format != "swiss":
            return sum(1 for _ in self._empty_slots(0))
        with self._database.reader.connect() as connection:
            return self.total - sum(each.matches for each in ladders.seating_totals(connection, self._scope))

    def longest_s(self, matches: int) -> float:
        """Return how long so many matches take if every bot uses all of its time."""
        limits = self.plan.resource_limits
        plies = game_named(self.plan.game).max_plies
        banks = min(2, sum(entrant.spec.kind == "kaggle" for entrant in self.entrants.values()))
        match_s = plies * (limits.move_s + limits.grace_s) + banks * limits.bank_s
        return -(-matches // self._workers) * min(match_s, 2 * (limits.match_s or match_s))

    def seconds_left(self) -> float | None:
        """Estimate it from the matches so far. A sequential test may well end sooner."""
        return self._pace.seconds_left(self._workers)

    def play(self, on_stored: Callable[[int], object]) -> None:
        """Play and store the remaining matches. A Swiss round is paired once the last is complete."""
        self._pace = Pace(() if self.plan.format == "swiss" else self._empty_slots(0), self.remaining())
        try:
            for number in range(self.schedule.rounds):
                self._fill(map(self._job, self._empty_slots(number)), on_stored)
        finally:
            with self._database.writing() as connection:
                ladder_setups.set_alive(connection, self.plan.title, 0)
        if self.sprt:
            self.publish(self._setup)
        self.give_marks()

    def give_marks(self) -> None:
        if self._formula:
            with self._database.writing() as connection:
                store_marks(connection, self.plan.title, self._formula)

    def submit(self, *slots: Slot) -> Future[list[SlotResult]]:
        """Begin matches between its own bots, on one worker. Give what comes of them to `save`."""
        return self._pool.submit(play_all, list(map(self._job, slots)))

    def save(self, connection: sa.Connection, played: Sequence[SlotResult]) -> None:
        """Store these matches, and the sign that the ladder is still running."""
        ladder_setups.set_alive(connection, self.plan.title, wall_ms())
        if played:
            journal.add_ladder_matches(connection, self.plan.title, played)

    def notices(self) -> Iterator[str]:
        """Say where the openings are not what one might expect."""
        plan, pairs = self.plan, self.schedule.pairs
        has_own_start = bool(plan.openings is None and plan.baseline)
        is_file = plan.openings not in (None, "balanced", "none")
        if is_file and (duplicates := duplicates_in(plan.openings or "", game_named(plan.game))):
            repeats = " ".join(duplicates)
            yield f"These openings repeat an earlier one, mirrored or in another order: {repeats}."
        if pairs < plan.pairs_wanted:
            which = "each pairing" + " without a baseline" * has_own_start
            yield f"The openings run out, so {which} plays {pairs} and not {plan.pairs_wanted}."
        if plan.game == "tic-tac-toe" and plan.openings in (None, "balanced") and self.schedule.openings:
            which = ", except against a baseline" * has_own_start
            yield f"The first two moves are set{which}. With --openings none, the bots' own are tested too."

    def unreviewed(self) -> list[Entrant]:
        with self._database.reader.connect() as connection:
            done = {*ladder_setups.reviews(connection, self.plan.title), *self._setup.baselines}
        return [entrant for key, entrant in self.entrants.items() if key not in done]

    def review(self, entrants: Sequence[Entrant], seconds: float, on_stored: Callable[[int], object]) -> None:
        job = partial(
            review_of,
            game=game_named(self.plan.game),
            resource_limits=self.plan.resource_limits,
            seconds=seconds,
        )
        for entrant, found in zip(entrants, self._pool.map(job, entrants), strict=True):
            with self._database.writing() as connection:
                ladder_setups.set_review(connection, self.plan.title, entrant.key, found)
            on_stored(1)

    @property
    def _scope(self) -> ladders.Scope:
        counted = self.sprt.pairs if self.sprt and self.sprt.is_over else self.schedule.counted_openings
        return ladders.Scope(self.plan.title, list(self.entrants), counted)

    def _choose_openings(self, bots: int) -> list[tuple[int, ...]]:
        plan = self.plan
        with self._database.reader.connect() as connection:
            kept = ladders.openings_of(connection, plan.title)
        wanted = rounds_of(plan, bots) * plan.pairs_wanted
        found = self._pool.submit(
            openings_for, plan.openings, game_named(plan.game), plan.seed, wanted, kept
        ).result()
        with self._database.writing() as connection:
            ladders.keep_openings(connection, plan.title, found)
        return found

    def _fill(self, jobs: Iterator[MatchJob], on_stored: Callable[[int], object]) -> None:
        running: set[Future[list[SlotResult]]] = set()
        unsaved: list[SlotResult] = []
        saved_at, batches = time.monotonic(), _Batches(jobs)
        try:
            while not (self.sprt and self.sprt.is_over):
                wanted = self._workers * _AHEAD - len(running)
                running.update(self._pool.submit(play_all, batch) for batch in islice(batches, wanted))
                if not running:
                    break
                done, running = wait(running, COMMIT_S, FIRST_COMPLETED)
                for played in (each for future in done for each in future.result()):
                    unsaved.append(played)
                    batches.note(played.row)
                    self._pace.note(played.row)
                    if self.sprt:
                        row, moves = played.row, played.match.position.moves
                        self.sprt.add(row.first, row.opening, row.half_points, moves)
                if time.monotonic() - saved_at >= COMMIT_S:
                    entries, unsaved, saved_at = unsaved, [], time.monotonic()
                    on_stored(self._store(entries))
        finally:
            on_stored(self._store(unsaved))

    def _store(self, entries: Sequence[SlotResult]) -> int:
        if not entries and time.monotonic() - self._alive_at < _ALIVE_S:
            return 0
        try:
            with self._database.writing() as connection:
                self.save(connection, entries)
        except sa.exc.IntegrityError:
            raise BadInput(f"Another process is playing the ladder {self.plan.title} too.") from None
        self._alive_at = time.monotonic()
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
        plan, (new, old) = self.plan, self.entrants.values()
        openings = list(self.schedule.openings_of((new.key, old.key)).values())
        has_more = len(openings) == plan.pairs_wanted
        sprt = Sprt(
            game_named(plan.game), (new, old), (plan.elo0, plan.elo1), openings, has_more_openings=has_more
        )
        scope = ladders.Scope(plan.title, list(self.entrants), len(openings))
        for first, opening, half_points, moves in ladders.played_matches(connection, scope):
            sprt.add(first, opening, half_points, tuple(unpacked(moves)))
        return sprt


class _Batches(Iterator[list[MatchJob]]):
    """Groups jobs by how long their bots took last time. A bot that has not played yet counts as slow."""

    def __init__(self, jobs: Iterator[MatchJob]) -> None:
        self._jobs = jobs
        self._match_s: dict[str, float] = {}

    def note(self, row: SlotRow) -> None:
        self._match_s |= {row.first: row.seconds1, row.second: row.seconds2}

    def __next__(self) -> list[MatchJob]:
        batch, seconds = [], 0.0
        for job in self._jobs:
            batch.append(job)
            seconds += sum(self._match_s.get(each.key, _BATCH_S) for each in job.entrants)
            if seconds >= _BATCH_S or len(batch) == _LARGEST_BATCH:
                break
        if not batch:
            raise StopIteration
        return batch
