"""A fixed number of warm workers, each replaced when it is lost."""

import asyncio
import logging
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from plyground_server.workers.queue import FairQueue
from plyground_server.workers.worker import Worker, WorkerLost

log = logging.getLogger("plyground.pool")
T = TypeVar("T")

# A job keeps to its own time limit. A worker that is this much later is stuck.
GRACE_S = 10.0
ATTEMPTS = 3
_RESPAWN_PAUSE_S = 1.0


@dataclass(slots=True)
class _Job:
    owner: Hashable
    function: Callable[[], Any]
    limit_s: float
    done: asyncio.Future[Any]
    attempts: int = 0


class Pool:
    def __init__(self, size: int) -> None:
        self._size = size
        self._queue: FairQueue[_Job] = FairQueue(size)
        self._news = asyncio.Event()
        self._threads = ThreadPoolExecutor(max(1, size), "pool")
        self._workers: set[Worker] = set()
        self._tasks: list[asyncio.Task[None]] = []

    async def start(self) -> None:
        """Return once every worker is warm."""
        workers = await asyncio.gather(*(self._spawn() for _ in range(self._size)))
        self._tasks = [asyncio.create_task(self._feed(worker)) for worker in workers]

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for worker in self._workers:
            worker.kill()
        self._threads.shutdown()

    async def run(self, owner: Hashable, function: Callable[[], T], limit_s: float) -> T:
        """Run a picklable function in a worker, in its owner's turn. Cancelled in time, it never runs."""
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._put(_Job(owner, function, limit_s, done))
        return await done

    def _put(self, job: _Job) -> None:
        self._queue.put(job.owner, job)
        self._news.set()

    async def _feed(self, worker: Worker) -> None:
        while True:
            while (job := self._queue.take()) is None:
                self._news.clear()
                await self._news.wait()
            started = time.monotonic()
            alive = job.done.cancelled() or await self._attempt(worker, job)
            self._queue.done(job.owner, time.monotonic() - started)
            self._news.set()
            if not alive:
                worker = await self._replace(worker)

    async def _attempt(self, worker: Worker, job: _Job) -> bool:
        """Settle a job, or queue it again. Return whether the worker survived."""
        job.attempts += 1
        try:
            result = await self._in_thread(worker.call, job.function, job.limit_s + GRACE_S)
        except Exception as error:
            lost = isinstance(error, WorkerLost)
            if lost:
                log.warning("Replacing a worker: %s.", error)
            if lost and job.attempts < ATTEMPTS:
                self._put(job)
            elif not job.done.cancelled():
                job.done.set_exception(error)
            return not lost
        if not job.done.cancelled():
            job.done.set_result(result)
        return True

    async def _spawn(self) -> Worker:
        worker = Worker()
        self._workers.add(worker)
        try:
            await self._in_thread(worker.warm_up)
        except Exception:
            self._retire(worker)
            raise
        return worker

    async def _replace(self, worker: Worker) -> Worker:
        self._retire(worker)
        while True:
            try:
                return await self._spawn()
            except Exception as error:
                log.error("Could not start a worker: %s.", error)
                await asyncio.sleep(_RESPAWN_PAUSE_S)

    def _retire(self, worker: Worker) -> None:
        worker.kill()
        self._workers.discard(worker)

    async def _in_thread(self, function: Callable[..., T], *args: Any) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, function, *args)
