"""The process pool of a server or a ladder.

Unlike a ProcessPoolExecutor, it outlives the death of a worker, shares the workers fairly, and can
stop a job that is running.
"""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Executor, Future, InvalidStateError
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from plyground_ai.bots.built_in import warm_up
from plyground_server.workers.queue import FairQueue, Job, Kind
from plyground_server.workers.worker import Lane, Worker, WorkerLost

log = logging.getLogger("plyground.pool")
T = TypeVar("T")

# A job keeps to its own time limit. A worker that is this much later is stuck.
GRACE_S = 10.0
ATTEMPTS = 3


class WorkerPool(Executor):
    def __init__(self, size: int, patience_s: float = 0.0, new_worker: Callable[[], Worker] = Worker) -> None:
        """Workers start when they are first needed, unless `warm_up` starts them."""
        self._size, self._new_worker = size, new_worker
        self._queue = FairQueue(size, patience_s)
        self._lock = threading.RLock()
        self._news = {lane: threading.Condition(self._lock) for lane in Lane}
        self._workers: dict[int, Worker] = {}
        self._starting = [threading.Lock() for _ in range(size)]
        self._closed = self._keeps_warm = False
        self._threads = [
            threading.Thread(target=self._feed, args=(place, lane), name="pool", daemon=True)
            for place in range(size)
            for lane in Lane
        ]
        for thread in self._threads:
            thread.start()

    async def warm_up(self) -> None:
        """Return once every worker has loaded the compiled searches. So will any that replaces one."""
        self._keeps_warm = True
        await asyncio.gather(*(asyncio.to_thread(self._worker, place) for place in range(self._size)))

    async def run(self, kind: Kind, owner: Hashable, function: Callable[[], T], limit_s: float | None) -> T:
        """Run a picklable function in its owner's turn. Cancelling this stops it."""
        return await asyncio.wrap_future(self._submitted(kind, owner, function, limit_s))

    def submit(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return self._submitted(Kind.BATCH, None, partial(function, *args, **kwargs), None)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """Kill the workers. Jobs that are not done never will be."""
        with self._lock:
            self._closed = True
            for worker in self._workers.values():
                worker.kill()
            for news in self._news.values():
                news.notify_all()
        for thread in self._threads:
            thread.join()

    def _submitted(
        self, kind: Kind, owner: Hashable, function: Callable[[], T], limit_s: float | None
    ) -> Future[T]:
        self._put(job := Job(kind, owner, function, limit_s, time.monotonic()))
        return job.done

    def _put(self, job: Job) -> None:
        with self._lock:
            self._queue.put(job)
            self._news[job.kind.lane].notify()

    def _take(self, lane: Lane) -> Job | None:
        with self._lock:
            while not self._closed:
                if job := self._queue.take(lane, time.monotonic()):
                    return job
                self._news[lane].wait()
        return None

    def _feed(self, place: int, lane: Lane) -> None:
        while job := self._take(lane):
            survived = job.done.cancelled() or self._attempt(place, lane, job)
            with self._lock:
                self._queue.done(job)
                self._news[lane].notify()  # An analysis may have been held back for this one.
            if not survived and self._keeps_warm:
                with suppress(Exception):  # The next job tries again, and reports it.
                    self._worker(place)

    def _attempt(self, place: int, lane: Lane, job: Job) -> bool:
        """Settle a job, or queue it again. Return whether the worker survived."""
        job.attempts += 1
        worker, timeout_s = None, None if job.limit_s is None else job.limit_s + GRACE_S
        with suppress(InvalidStateError):  # It was cancelled meanwhile.
            try:
                worker = self._worker(place)
                result = worker.call(job.function, lane, timeout_s, partial(self._must_stop, job))
            except WorkerLost as error:
                self._retire(place, worker, error)
                if job.attempts < ATTEMPTS:
                    self._put(job)
                else:
                    job.done.set_exception(WorkerLost(f"{ATTEMPTS} workers were lost on one job: {error}."))
                return False
            except Exception as error:
                job.done.set_exception(error)
            else:
                job.done.set_result(result)
        return True

    def _must_stop(self, job: Job) -> bool:
        with self._lock:
            return self._queue.must_stop(job, time.monotonic())

    def _worker(self, place: int) -> Worker:
        """Return the worker at a place, after starting one if need be."""
        with self._starting[place]:
            with self._lock:
                if self._closed:
                    raise WorkerLost("the pool was shut down")
                if worker := self._workers.get(place):
                    return worker
                worker = self._workers[place] = self._new_worker()
            try:
                if self._keeps_warm:
                    worker.call(warm_up)
            except Exception as error:
                self._retire(place, worker, error)
                raise
            return worker

    def _retire(self, place: int, worker: Worker | None, error: Exception) -> None:
        with self._lock:
            if worker and self._workers.get(place) is worker and not self._closed:
                log.warning("Replacing a worker: %s.", error)
                self._workers.pop(place).kill()
