"""Analyses in the pool: behind the bots' moves, shared between those who ask, and cached."""

import asyncio
from collections import Counter, OrderedDict
from functools import partial

from plyground_ai import analyze
from plyground_games import Analysis, Position
from plyground_server.pool.pool import Pool
from plyground_server.pool.queue import BACKGROUND
from plyground_server.protocol import Refused
from plyground_server.settings import Settings

CACHED = 500
CAP_S = 30.0


class Analyses:
    def __init__(self, pool: Pool, settings: Settings) -> None:
        self._pool = pool
        self._settings = settings
        self._running: dict[Position, asyncio.Task[Analysis]] = {}
        self._finished: OrderedDict[Position, asyncio.Task[Analysis]] = OrderedDict()
        self._waiting_for: Counter[int] = Counter()

    def request(self, player_id: int, end: Position) -> asyncio.Future[Analysis]:
        """Return the analysis of the moves that led to a position, done or not. Raises Refused."""
        if end in self._finished:
            self._finished.move_to_end(end)
            return self._finished[end]
        if self._waiting_for[player_id] >= self._settings.max_analyses:
            raise Refused(
                "too_many_analyses", f"A player can wait for {self._settings.max_analyses} analyses at once."
            )
        if end not in self._running:
            if len(self._running) >= self._settings.max_analyses_in_all:
                raise Refused(
                    "too_many_analyses", "The server's queue of analyses is full. Try again shortly."
                )
            self._running[end] = asyncio.create_task(self._analyze(end))
            self._running[end].add_done_callback(partial(self._keep, end))
        self._waiting_for[player_id] += 1
        self._running[end].add_done_callback(lambda _: self._served(player_id))
        return self._running[end]

    async def close(self) -> None:
        for task in self._running.values():
            task.cancel()
        await asyncio.gather(*self._running.values(), return_exceptions=True)

    async def _analyze(self, end: Position) -> Analysis:
        try:
            return await self._pool.run(
                BACKGROUND, partial(analyze, end, cap_s=CAP_S, models=self._settings.models), CAP_S
            )
        except TimeoutError:
            raise Refused(
                "too_slow", f"This analysis took over {CAP_S:g} seconds, and was given up."
            ) from None

    def _keep(self, end: Position, task: asyncio.Task[Analysis]) -> None:
        del self._running[end]
        if not task.cancelled() and task.exception() is None:
            self._finished[end] = task
            if len(self._finished) > CACHED:
                self._finished.popitem(last=False)

    def _served(self, player_id: int) -> None:
        self._waiting_for -= Counter([player_id])  # Subtracting also drops a count of zero.
