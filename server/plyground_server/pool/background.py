"""Analyses and trees in the pool: behind the bots' moves, shared between those who ask, and cached."""

import asyncio
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

from plyground_games import BadInput
from plyground_server.pool.pool import Pool
from plyground_server.pool.queue import BACKGROUND
from plyground_server.protocol import Refused
from plyground_server.settings import Settings

T = TypeVar("T")
CACHED = 500
CAP_S = 30.0


class Background:
    def __init__(self, pool: Pool, settings: Settings) -> None:
        self._pool = pool
        self._settings = settings
        self._running: dict[Hashable, asyncio.Task[Any]] = {}
        self._finished: OrderedDict[Hashable, asyncio.Task[Any]] = OrderedDict()
        self._waiting_for: Counter[int] = Counter()

    def request(self, player_id: int, key: Hashable, work: Callable[[], T]) -> asyncio.Future[T]:
        """Return the result of the work that this key stands for, done or not. Raises Refused."""
        if key in self._finished:
            self._finished.move_to_end(key)
            return self._finished[key]
        if self._waiting_for[player_id] >= self._settings.max_analyses:
            raise Refused(
                "too_many_analyses", f"A player can wait for {self._settings.max_analyses} analyses at once."
            )
        if key not in self._running:
            if len(self._running) >= self._settings.max_analyses_in_all:
                raise Refused(
                    "too_many_analyses", "The server's queue of analyses is full. Try again shortly."
                )
            self._running[key] = asyncio.create_task(self._run(work))
            self._running[key].add_done_callback(partial(self._keep, key))
        self._waiting_for[player_id] += 1
        self._running[key].add_done_callback(lambda _: self._served(player_id))
        return self._running[key]

    async def close(self) -> None:
        for task in self._running.values():
            task.cancel()
        await asyncio.gather(*self._running.values(), return_exceptions=True)

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            return await self._pool.run(BACKGROUND, work, CAP_S)
        except TimeoutError:
            raise Refused("too_slow", f"This took over {CAP_S:g} seconds, and was given up.") from None
        except BadInput as error:
            raise Refused("bad_message", str(error)) from None

    def _keep(self, key: Hashable, task: asyncio.Task[Any]) -> None:
        del self._running[key]
        if not task.cancelled() and task.exception() is None:
            self._finished[key] = task
            if len(self._finished) > CACHED:
                self._finished.popitem(last=False)

    def _served(self, player_id: int) -> None:
        self._waiting_for -= Counter([player_id])  # Subtracting also drops a count of zero.
