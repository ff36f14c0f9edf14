"""Answers to queries, such as analyses: computed once for all who ask, while any still waits, and cached."""

import asyncio
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

from plyground_games import BadInput
from plyground_server.protocol import Refused
from plyground_server.rate_limits import Count
from plyground_server.settings import Limits
from plyground_server.workers.pool import WorkerPool
from plyground_server.workers.queue import Kind

T = TypeVar("T")
CACHED = 500
CAP_S = 30.0
_TOO_MANY = "too_many_analyses"


class SharedJobs:
    def __init__(self, pool: WorkerPool, limits: Limits) -> None:
        self._pool = pool
        self._limits = limits
        self._running: dict[Hashable, asyncio.Task[Any]] = {}
        self._waiting: Counter[asyncio.Task[Any]] = Counter()
        self._finished: OrderedDict[Hashable, asyncio.Task[Any]] = OrderedDict()
        self._by_player = Count(limits, "max_player_analyses", _TOO_MANY)
        self._by_address = Count(limits, "max_address_analyses", _TOO_MANY)

    @property
    def queued(self) -> int:
        return len(self._running)

    def request(
        self, player_id: int, address: str, kind: Kind, key: Hashable, work: Callable[[], T]
    ) -> asyncio.Future[T]:
        """Return the result of the work that this key stands for. Cancel it on leaving. Raises Refused."""
        if key in self._finished:
            self._finished.move_to_end(key)
            return self._finished[key]
        self._by_player.require_room(player_id)
        self._by_address.require_room(address)
        if (job := self._running.get(key)) is None:
            if self.queued >= self._limits.max_analyses:
                raise Refused(_TOO_MANY, self._limits.sentence("max_analyses"))
            job = self._running[key] = asyncio.create_task(self._run(kind, player_id, work))
        self._by_player.add(player_id)
        self._by_address.add(address)
        self._waiting[job] += 1
        answer = asyncio.shield(job)
        answer.add_done_callback(partial(self._stop_waiting, player_id, address, key, job))
        return answer

    async def _run(self, kind: Kind, player_id: int, work: Callable[[], T]) -> T:
        try:
            return await self._pool.run(kind, player_id, work, CAP_S)
        except TimeoutError:
            raise Refused("too_slow", f"This took over {CAP_S:g} seconds, and was given up.") from None
        except BadInput as error:
            raise Refused("bad_message", str(error)) from None

    def _stop_waiting(
        self, player_id: int, address: str, key: Hashable, job: asyncio.Task[Any], _: object
    ) -> None:
        self._by_player.remove(player_id)
        self._by_address.remove(address)
        self._waiting[job] -= 1
        if self._waiting[job]:
            return
        del self._waiting[job], self._running[key]
        if not job.cancel() and not job.cancelled() and job.exception() is None:
            self._finished[key] = job
            if len(self._finished) > CACHED:
                self._finished.popitem(last=False)
