"""The database as the event loop sees it: reads on a few threads, and writes in group commits."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa

from plyground_server.match.model import Match
from plyground_server.protocol import Refused
from plyground_server.store import log
from plyground_server.store.database import Database

logger = logging.getLogger("plyground.store")
P = ParamSpec("P")
T = TypeVar("T")
Write = log.Entry | Callable[[sa.Connection], Any]
_READERS = 4


class Conflict(Refused):
    """A unique key refused a write: the same thing was done before, or by someone else."""

    def __init__(self) -> None:
        super().__init__("conflict", "Something else changed this first. Look again, then retry.")


class Unavailable(Refused):
    """The database failed. A write may or may not have been committed."""

    def __init__(self) -> None:
        super().__init__("unavailable", "The server cannot use its database just now. Try again shortly.")


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._readers = ThreadPoolExecutor(_READERS, "store-read")
        self._writer = ThreadPoolExecutor(1, "store-write")
        self._waiting: list[tuple[Write, asyncio.Future[Any]]] = []
        self._committing: asyncio.Task[None] | None = None

    async def read(
        self, query: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kw: P.kwargs
    ) -> T:
        def run() -> T:
            try:
                with self._database.reader.connect() as connection:
                    return query(connection, *args, **kw)
            except sa.exc.SQLAlchemyError as error:
                raise _unavailable(error) from error

        return await asyncio.get_running_loop().run_in_executor(self._readers, run)

    async def write(
        self, change: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kw: P.kwargs
    ) -> T:
        """Return once the change is durable. Changes that wait together share one commit."""
        done: asyncio.Future[T] = self._queued(lambda connection: change(connection, *args, **kw))
        return await done

    def append(self, entry: log.Entry) -> asyncio.Future[Match]:
        """Like `write`, but entries that wait together also share their statements."""
        return self._queued(entry)

    async def close(self) -> None:
        if self._committing:
            await self._committing
        self._readers.shutdown()
        self._writer.shutdown()

    def _queued(self, write: Write) -> asyncio.Future[Any]:
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((write, done))
        if self._committing is None:
            self._committing = asyncio.create_task(self._commit_waiting())
        return done

    async def _commit_waiting(self) -> None:
        while self._waiting:
            group, self._waiting = self._waiting, []
            writes = [write for write, _ in group]
            outcomes = await asyncio.get_running_loop().run_in_executor(self._writer, self._commit, writes)
            for (_, done), outcome in zip(group, outcomes, strict=True):
                if done.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    done.set_exception(outcome)
                else:
                    done.set_result(outcome)
        self._committing = None

    def _commit(self, writes: list[Write]) -> list[Any]:
        """Return each write's result, or its exception. One that is at fault fails alone."""
        try:
            with self._database.writing() as connection:
                entries = [write for write in writes if isinstance(write, log.Entry)]
                stored = iter(log.append(connection, entries))
                return [next(stored) if isinstance(each, log.Entry) else each(connection) for each in writes]
        except Exception as error:
            conflict = isinstance(error, sa.exc.IntegrityError)
            if isinstance(error, sa.exc.DatabaseError | OSError) and not conflict:
                _unavailable(error)
                return [Unavailable() for _ in writes]
            if len(writes) == 1:
                return [Conflict() if conflict else error]
        half = len(writes) // 2
        return self._commit(writes[:half]) + self._commit(writes[half:])


def _unavailable(error: Exception) -> Unavailable:
    logger.error("The database failed: %s", getattr(error, "orig", error))
    return Unavailable()
