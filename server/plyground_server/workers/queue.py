"""Which job runs next, and when a search must make way. It is told the time, and has no threads."""

from collections import Counter, deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from plyground_server.workers.worker import Lane

# A search that was not made to wait ends by its own limit, before this has passed too.
_MARGIN_S = 0.1


class Kind(Enum):
    QUICK_MOVE = auto()
    # Anything else that takes milliseconds, such as a QR code. It comes after the quick moves.
    SMALL_TASK = auto()
    # It can be interrupted at any time, and then answers with the deepest ply that it finished.
    SEARCH = auto()
    # It is of no use until it is finished.
    ANALYSIS = auto()
    # A ladder's, in a pool of its own.
    BATCH = auto()
    # It runs only while no other long job does or waits, and is stopped when one comes.
    BACKGROUND = auto()

    @property
    def lane(self) -> Lane:
        return Lane.QUICK if self in (Kind.QUICK_MOVE, Kind.SMALL_TASK) else Lane.LONG


@dataclass(slots=True, eq=False)
class Job:
    kind: Kind
    owner: Hashable
    function: Callable[[], Any]
    limit_s: float | None
    asked_at: float
    started_at: float = 0.0
    attempts: int = 0
    done: Future[Any] = field(default_factory=Future)


class FairQueue:
    """Owners take turns. Searches also share the time, so that each is answered within `patience_s`."""

    def __init__(self, workers: int, patience_s: float) -> None:
        self._workers, self._patience_s = workers, patience_s
        # In the order of their turns.
        self._lines: dict[Kind, dict[Hashable, deque[Job]]] = {kind: {} for kind in Kind}
        self._searches: Counter[Hashable] = Counter()
        self._analyses_running = 0
        self._last_long = Kind.ANALYSIS

    def put(self, job: Job) -> None:
        self._lines[job.kind].setdefault(job.owner, deque()).append(job)
        if job.kind is Kind.SEARCH:
            self._searches[job.owner] += 1

    def take(self, lane: Lane, now: float) -> Job | None:
        """Return the job to run now, if any may. Report its end with `done`."""
        kind = next((kind for kind in self._kinds_for(lane) if self._lines[kind]), None)
        if kind is None:
            return None
        line = self._lines[kind]
        jobs = line.pop(owner := next(iter(line)))
        job = jobs.popleft()
        if jobs:
            line[owner] = jobs
        if lane is Lane.LONG:
            self._last_long = kind
        self._analyses_running += kind is Kind.ANALYSIS
        job.started_at = now
        return job

    def done(self, job: Job) -> None:
        self._analyses_running -= job.kind is Kind.ANALYSIS
        if job.kind is Kind.SEARCH:
            self._searches[job.owner] -= 1
            if not self._searches[job.owner]:
                del self._searches[job.owner]

    def must_stop(self, job: Job, now: float) -> bool:
        """Whether a running job is no longer wanted, is overdue, or has had its share while others wait."""
        if job.kind is Kind.BACKGROUND and self._is_busy:
            return True
        if job.kind is not Kind.SEARCH or job.done.cancelled():
            return job.done.cancelled()
        workers = max(1, self._workers - self._analyses_running)
        share_s = self._patience_s * workers / len(self._searches) / self._searches[job.owner]
        has_had_its_share = bool(self._lines[Kind.SEARCH]) and now - job.started_at >= share_s
        return has_had_its_share or now - job.asked_at >= self._patience_s + _MARGIN_S

    @property
    def _is_busy(self) -> bool:
        return bool(self._searches or self._analyses_running or self._lines[Kind.ANALYSIS])

    def _kinds_for(self, lane: Lane) -> tuple[Kind, ...]:
        if lane is Lane.QUICK:
            return Kind.QUICK_MOVE, Kind.SMALL_TASK
        if not self._is_busy:
            return Kind.BATCH, Kind.BACKGROUND
        if self._analyses_running >= max(1, self._workers - 1):  # They cannot make way, so one stays free.
            return Kind.SEARCH, Kind.BATCH
        if self._last_long is Kind.ANALYSIS:
            return Kind.SEARCH, Kind.ANALYSIS, Kind.BATCH
        return Kind.ANALYSIS, Kind.SEARCH, Kind.BATCH
