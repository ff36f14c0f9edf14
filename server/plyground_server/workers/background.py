"""Analyses and trees in the pool: behind the bots' moves, shared between those who ask, and cached."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

from plyground_games import BadInput
from plyground_server.protocol import Refused
from plyground_server.rate_limits import Count
from plyground_server.settings import Limits
from plyground_server.workers.pool import Pool
from plyground_server.workers.queue import BACKGROUND

T = TypeVar("T")
CACHED = 500
CAP_S = 30.0
_TOO_MANY = "too_many_analyses"


class Background:
    def __init__(self, pool: Pool, limits: Limits) -> None:
        self._pool = pool
        self._limits = limits
        self._running: dict[Hashable, asyncio.Task[Any]] = {}
        self._finished: OrderedDict[Hashable, asyncio.Task[Any]] = OrderedDict()
        self._by_player = Count(limits, "max_player_analyses", _TOO_MANY)
        self._by_address = Count(limits, "max_address_analyses", _TOO_MANY)

    @property
    def queued(self) -> int:
        return len(self._running)

    def request(
        self, player_id: int, address: str, key: Hashable, work: Callable[[], T]
    ) -> asyncio.Future[T]:
        """Return the result of the work that this key stands for, done or not. Raises Refused."""
        if key in self._finished:
            self._finished.move_to_end(key)
            return self._finished[key]
        self._by_player.require_room(player_id)
        self._by_address.require_room(address)
        if key not in self._running:
            if self.queued >= self._limits.max_analyses:
                raise Refused(_TOO_MANY, self._limits.sentence("max_analyses"))
            self._running[key] = asyncio.create_task(self._run(work))
            self._running[key].add_done_callback(partial(self._keep, key))
        self._by_player.add(player_id)
        self._by_address.add(address)
        self._running[key].add_done_callback(lambda _: self._served(player_id, address))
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

    def _served(self, player_id: int, address: str) -> None:
        self._by_player.remove(player_id)
        self._by_address.remove(address)
