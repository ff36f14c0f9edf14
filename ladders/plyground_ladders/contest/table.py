"""One of a contest's ladders, whose bots come and go while it plays."""

import dataclasses
import logging
import time
from collections.abc import Collection, Mapping
from concurrent.futures import Executor, Future
from typing import Any, NamedTuple

import sqlalchemy as sa
from msgspec.structs import replace

from plyground_ai.external.limits import MachineFault
from plyground_ai.review import Review, summary_of
from plyground_games import game_named
from plyground_ladders import admission
from plyground_ladders.contest.judging import Judged
from plyground_ladders.contest.turns import Chore, Turns
from plyground_ladders.course.checks import Checks, run_checks
from plyground_ladders.field import Field
from plyground_ladders.match_job import review_of
from plyground_ladders.plan import Plan
from plyground_ladders.runner import Runner
from plyground_ladders.start import setup_under
from plyground_server.match.slot_result import SlotResult
from plyground_server.protocol import CheckScore, Slip
from plyground_server.store import contests, deletion, ladder_setups, ladders, roster
from plyground_server.store.access.database import Database
from plyground_server.store.roster import CheckResult, Student
from plyground_server.system.ids import wall_ms
from plyground_server.workers.worker import WorkerLost

log = logging.getLogger("plyground.contest")
REVIEW_S = 5.0
# A turn lasts about this long, unless one pair of matches takes longer.
_TURN_S, _PAUSE_AFTER_A_FAULT_S = 2.0, 5.0
_ALIVE_S = ladder_setups.SILENCE_MS / 1000 / 3
_CHECKS, _REVIEW = "\0checks", "\0review"


class Seated(NamedTuple):
    """A student in a ladder, with the id of the upload that plays for them. Only the open get turns."""

    name: str
    upload: int | None
    judged: Judged
    is_open: bool = True


class _Begun(NamedTuple):
    chore: Chore
    at: float


class Table:
    def __init__(
        self,
        plan: Plan,
        house: Field,
        database: Database,
        pool: Executor,
        workers: int,
        checks: Checks | None,
        *,
        is_graded: bool = False,
    ) -> None:
        """`house` has the instructor's own bots. Any `checks` are run for the students to see."""
        self.plan = plan
        self._house = house if is_graded else dataclasses.replace(house, checks=None)
        self._is_graded = is_graded
        self._database = database
        self._pool = pool
        self._workers = workers
        self._checks = checks
        self._turns = Turns()
        self._runner: Runner | None = None
        # The students by their player's id, and the key of each name in the ladder.
        self.seated: dict[int, Seated] = {}
        self._keys: dict[str, str] = {}
        # What a worker is doing. A chore of a bot that has been replaced meanwhile becomes None.
        self.running: dict[Future[Any], _Begun | None] = {}
        self._match_s: dict[str, float] = {}
        # The serials of matches that a replaced bot played.
        self._outdated: list[int] = []
        self._looked_at = self._resumes_at = time.monotonic()
        self._alive_at = 0.0

    @property
    def is_complete(self) -> bool:
        return self._turns.is_empty and not self.running

    def key_of(self, player: int) -> str:
        return self._keys[self._label(self.seated[player].name)]

    def seat(
        self, connection: sa.Connection, students: Mapping[int, Seated], again: Collection[int] = ()
    ) -> None:
        """Make these the ladder's students. After the commit, `resume` must follow.

        A bot that has changed loses its matches. For those to be seated `again`, nothing is remembered.
        """
        title, field = self.plan.title, self._field_of(students)
        if self._is_graded and (contest := contests.of_ladder(connection, title)):
            live = roster.of_ladder(connection, contest.name)
            field.pseudonyms = {name: each.pseudonym for name, each in live.items() if each.pseudonym}
        for player, student in students.items():
            if player in again or player not in self.seated or student[:3] != self.seated[player][:3]:
                self._clear_for(connection, contests.student_id(player), student)
        # It stays as it is shown, which the instructor may have changed.
        plan = replace(self.plan, show=ladder_setups.visibility_of(connection, title) or "private")
        keys = admission.register(connection, plan, field, [each.name for each in field.entrants])
        self._setup = replace(setup_under(plan, field, keys), is_practice=not self._is_graded)
        ladder_setups.set_setup(connection, title, self._setup)
        for player, was in self.seated.items():
            if player in again or player not in students or students[player][:3] != was[:3]:
                self._drop_work_of(self.key_of(player))
        self.seated, self._keys, self._field = dict(students), keys, field

    def resume(self) -> None:
        openings = self._runner.schedule.openings if self._runner else None
        runner = self._runner = Runner(
            self.plan,
            self._field,
            self._keys,
            self._database,
            self._pool,
            self._workers,
            is_standing=True,
            openings=openings,
        )
        runner.publish(self._setup)
        outdated, self._outdated = self._outdated, []
        self._database.in_batches(outdated, deletion.delete_matches)
        students = {self.key_of(player): each for player, each in self.seated.items()}
        early: dict[str, list[Chore]] = {
            key: [] for key in runner.entrants if key not in students or students[key].is_open
        }
        field = []
        with self._database.reader.connect() as connection:
            pairings = runner.schedule.pairings(connection)
        for pairing in pairings:
            own = [key for key in pairing if key in students]
            if len(own) == 2:
                field.append(pairing)
            elif (owner := (own or pairing)[0]) in early:
                early[owner].append(pairing)
        for key in early.keys() & students:
            early[key] += [(key, _CHECKS)] * bool(self._checks) + [(key, _REVIEW)]
        self._turns.arrange(early, field)

    def begin_work(self, free: int) -> None:
        now = time.monotonic()
        self._turns.let_pass(now - self._looked_at)
        self._looked_at = now
        while free > 0 and now >= self._resumes_at:
            chore = self._turns.take([each.chore for each in self.running.values() if each])
            if chore is None:
                return
            if future := self._begin(chore):
                self.running[future], free = _Begun(chore, now), free - 1
                for key in chore:  # So that the next worker goes to someone else.
                    self._turns.charge(key, 0.01)
            else:
                self._turns.finish(chore)

    def store_finished(self) -> None:
        for future in [each for each in self.running if each.done()]:
            if (begun := self.running.pop(future)) is None:
                continue
            if isinstance(fault := future.exception(), MachineFault | WorkerLost):
                log.error("The contest %s cannot play, and will try again: %r", self.plan.title, fault)
                self._resumes_at = time.monotonic() + _PAUSE_AFTER_A_FAULT_S
            else:
                with self._database.writing() as connection:
                    self._store(connection, begun.chore, future.result())
            self._charge(begun, future)

    def show_life(self) -> None:
        """Keep the ladder shown as running, however long the wait for its next result."""
        if time.monotonic() - self._alive_at > _ALIVE_S:
            self._alive_at = time.monotonic()
            with self._database.writing() as connection:
                ladder_setups.set_alive(connection, self.plan.title, wall_ms())

    def give_marks(self) -> None:
        assert self._runner is not None
        self._runner.give_marks()

    def _label(self, name: str) -> str:
        return f"{name} (student)" if any(each.name == name for each in self._house.entrants) else name

    def _clear_for(self, connection: sa.Connection, student_id: str, student: Seated) -> None:
        """Follow a new name, and take out an earlier bot, whose matches would otherwise fill the disk."""
        title, entrant = self.plan.title, student.judged.entrant
        roster.rename_student(connection, title, student_id, self._label(student.name))
        before = roster.of_student(connection, title, student_id)
        if before and ladders.fingerprints(connection, title).get(before.key) != (
            entrant and entrant.fingerprint
        ):
            self._outdated += deletion.of_entrant(connection, title, before.key)
            ladders.withdraw(connection, title, before.key)

    def _field_of(self, students: Mapping[int, Seated]) -> Field:
        field = dataclasses.replace(
            self._house, entrants=list(self._house.entrants), students={}, findings={}
        )
        for player, student in students.items():
            name, (entrant, findings, _) = self._label(student.name), student.judged
            field.students[name], field.findings[name] = Student(name, contests.student_id(player)), findings
            if entrant and not findings.left_out:
                field.entrants.append(dataclasses.replace(entrant, name=name))
        return field

    def _drop_work_of(self, key: str) -> None:
        self._turns.forget(key)
        self._match_s.pop(key, None)
        for future, begun in self.running.items():
            if begun and key in begun.chore:
                self.running[future] = None

    def _begin(self, chore: Chore) -> Future[Any] | None:
        """Return None if nothing is left of it."""
        runner, (key, what), limits = self._runner, chore, self.plan.resource_limits
        assert runner is not None
        with self._database.reader.connect() as connection:
            if what not in (_CHECKS, _REVIEW):
                match_s = sum(self._match_s.get(each, _TURN_S) for each in chore)
                slots = runner.schedule.empty_slots(connection, chore)[
                    : 2 * max(1, int(_TURN_S / 2 / match_s))
                ]
                return runner.submit(*slots) if slots else None
            feedback = contests.feedback_on(connection, self._upload_of(key))
            is_reviewed = feedback.review is not None and ladder_setups.is_reviewed(
                connection, self.plan.title, key
            )
        entrant = runner.entrants[key]
        if what == _CHECKS and self._checks and feedback.checks is None:
            return self._pool.submit(run_checks, entrant, self._checks, limits)
        if what == _REVIEW and not is_reviewed:
            return self._pool.submit(review_of, entrant, game_named(self.plan.game), limits, REVIEW_S)
        return None

    def _store(self, connection: sa.Connection, chore: Chore, result: Any) -> None:
        """An account or the whole ladder may have been deleted meanwhile."""
        (key, what), title = chore, self.plan.title
        assert self._runner is not None
        if not set(chore) - {_CHECKS, _REVIEW} <= ladders.fingerprints(connection, title).keys():
            self._turns.finish(chore)
        elif what == _CHECKS and self._checks:
            scores, digest = scores_of(result), self._checks.digest
            contests.add_feedback(connection, self._upload_of(key), checks=scores, checks_digest=digest)
        elif what == _REVIEW:
            ladder_setups.set_review(connection, title, key, result)
            contests.add_feedback(connection, self._upload_of(key), **self._in_words(result))
        else:
            self._runner.save(connection, result)

    def _charge(self, begun: _Begun, future: Future[Any]) -> None:
        """Each bot pays for its own thinking, and for half of the rest."""
        is_matches = not future.exception() and begun.chore[1] not in (_CHECKS, _REVIEW)
        played: list[SlotResult] = future.result() if is_matches else []
        thought_s = {
            key: sum(each.row.seconds1 if each.row.first == key else each.row.seconds2 for each in played)
            for key in begun.chore
        }
        rest_s = max(0.0, time.monotonic() - begun.at - sum(thought_s.values()))
        for key in begun.chore:
            self._turns.charge(key, thought_s[key] + (rest_s / 2 if played else rest_s))
            if played:
                self._match_s[key] = 0.005 + thought_s[key] / len(played)

    def _upload_of(self, key: str) -> int:
        return next(each.upload or 0 for player, each in self.seated.items() if self.key_of(player) == key)

    def _in_words(self, review: Review) -> dict[str, object]:
        name = game_named(self.plan.game).move_name
        slips = (
            Slip(each.moves, f"It plays {name(each.move)}, which {each.words}.") for each in review.worst
        )
        return {"review": tuple(summary_of(review)), "slips": tuple(slips)}


def scores_of(results: Collection[CheckResult]) -> tuple[CheckScore, ...]:
    return tuple(CheckScore(each.name, each.points, each.fault, each.printed) for each in results)
