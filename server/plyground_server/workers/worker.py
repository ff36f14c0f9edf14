"""One worker process, and both ends of the pipe to it."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar, cast

import psutil

from plyground_ai.bots.choose import warm_up

T = TypeVar("T")
# Forking would copy the server's sockets, locks and threads.
_SPAWN = multiprocessing.get_context("spawn")


class WorkerLost(Exception):
    """A worker died, or ran so far past its time that it was killed."""


class Worker:
    def __init__(self) -> None:
        self._pipe, far_end = _SPAWN.Pipe()
        self._process = _SPAWN.Process(target=_serve, args=(far_end,), name="plyground-worker", daemon=True)
        self._process.start()
        far_end.close()

    def warm_up(self) -> None:
        self.call(warm_up, timeout_s=None)

    def call(self, function: Callable[[], T], timeout_s: float | None) -> T:
        """Run a function in the worker, and block until it returns or raises."""
        try:
            self._pipe.send(function)
            if not self._pipe.poll(timeout_s):
                raise WorkerLost(f"it gave no answer in {timeout_s} s")
            result = self._pipe.recv()
        except (EOFError, OSError):
            raise WorkerLost("its process ended") from None
        if isinstance(result, Exception):
            raise result
        return cast(T, result)

    def kill(self) -> None:
        """End the process. A `call` that another thread is blocked in then raises WorkerLost."""
        if self._process.is_alive():
            _kill_descendants(self._process.pid)
        self._process.kill()
        self._process.join()


def _serve(pipe: "Connection[Any, Any]") -> None:
    # Ctrl-C reaches the whole process group, but it is the server that decides when we stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        while True:
            pipe.send(_attempt(pipe.recv()))
    except (EOFError, OSError):
        _kill_descendants(os.getpid())


def _attempt(function: Callable[[], object]) -> object:
    try:
        return function()
    except Exception as error:
        return error


def _exit_with_parent() -> None:
    """A server that gets SIGKILL cannot stop its workers, so each watches for that itself."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    _kill_descendants(os.getpid())
    os._exit(0)


def _kill_descendants(pid: int | None) -> None:
    """A worker of a ladder runs other people's bots, and they must end with it."""
    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                process.kill()
