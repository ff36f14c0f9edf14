"""Worker processes for a ladder, behind the standard library's Executor."""

import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from plyground_server.workers.worker import Worker, WorkerLost

T = TypeVar("T")
ATTEMPTS = 3


class WorkerPool(Executor):
    """Unlike a ProcessPoolExecutor, it outlives the death of a worker, and can stop at once."""

    def __init__(self, size: int) -> None:
        self._threads = ThreadPoolExecutor(size, "pool")
        self._workers: dict[int, Worker] = {}
        self._hiring = threading.Lock()
        self._closed = False

    def submit(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return self._threads.submit(self._run, partial(function, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """Kill the workers. A match that is cut off is not stored, so it is played on resuming."""
        with self._hiring:
            self._closed = True
            for worker in self._workers.values():
                worker.kill()
        self._threads.shutdown(wait, cancel_futures=cancel_futures)

    def _run(self, job: Callable[[], T]) -> T:
        for _ in range(ATTEMPTS):
            worker = self._own_worker()
            with suppress(WorkerLost):
                return worker.call(job, timeout_s=None)
            with self._hiring:
                self._workers.pop(threading.get_ident()).kill()
        raise BrokenExecutor(f"{ATTEMPTS} workers died on one match. The same command goes on from here.")

    def _own_worker(self) -> Worker:
        with self._hiring:
            if self._closed:
                raise BrokenExecutor("The ladder was stopped.")
            if threading.get_ident() not in self._workers:
                self._workers[threading.get_ident()] = Worker()
            return self._workers[threading.get_ident()]
