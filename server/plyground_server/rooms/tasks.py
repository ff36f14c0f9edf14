"""Background work that ends with the server."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

log = logging.getLogger("plyground.tasks")
_PAUSE_S = 5


class Tasks:
    """Unlike in a TaskGroup, one that fails is logged and leaves the others running."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()
        self.closed = False

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        if self.closed:
            task.cancel()
        self._running.add(task)
        task.add_done_callback(self._ended)
        return task

    def keep_going(self, work: Callable[[], Awaitable[None]]) -> asyncio.Task[None]:
        """Run work that is meant to last, and begin it again if it fails."""

        async def persist() -> None:
            while True:
                try:
                    return await work()
                except Exception:
                    log.exception("A background task failed, and begins again.")
                await asyncio.sleep(_PAUSE_S)

        return self.spawn(persist())

    async def close(self) -> None:
        self.closed = True
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and task.exception():
            log.error("A background task failed.", exc_info=task.exception())
