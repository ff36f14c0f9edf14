"""A background task whose pending requests are all served by one run."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

from plyground_server.rooms.tasks import Tasks
from plyground_server.store.access.gateway import Unavailable

log = logging.getLogger("plyground.nodes")
_LONGEST_REST_S = 0.2


class CoalescedTask:
    """After a run it rests `rest` times as long, within a bound, so that demand cannot take over the node."""

    def __init__(self, tasks: Tasks, work: Callable[[], Awaitable[None]], rest: float) -> None:
        self._tasks, self._work, self._rest = tasks, work, rest
        self._next: asyncio.Event | None = None
        self._running = False

    def soon(self) -> asyncio.Event:
        """Ask for a run that begins after now. The event is set once that has ended, well or not."""
        self._next = self._next or asyncio.Event()
        if not self._running:
            self._running = True
            self._tasks.spawn(self._run())
        return self._next

    async def _run(self) -> None:
        try:
            while done := self._next:
                self._next, started = None, time.monotonic()
                try:
                    await self._work()
                except Unavailable:
                    pass  # Maintenance asks again within a second.
                except Exception:
                    log.exception("A coalesced task failed, and will be tried again.")
                finally:
                    done.set()
                await asyncio.sleep(min(_LONGEST_REST_S, self._rest * (time.monotonic() - started)))
        finally:
            self._running = False
