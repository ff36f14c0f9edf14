"""Work that many ask for and one run can serve."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from plyground_server.live.tasks import Tasks
from plyground_server.store.gateway import Unavailable

_LONGEST_REST_S = 0.2


class Chore:
    """After each run it rests for `rest` times as long, so that no demand lets it take over the node."""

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
                    with suppress(Unavailable):  # Upkeep asks again within a second.
                        await self._work()
                finally:
                    done.set()
                await asyncio.sleep(min(_LONGEST_REST_S, self._rest * (time.monotonic() - started)))
        finally:
            self._running = False
