"""Ladders' results as the public sees them, fitted once for each change however many ask."""

import asyncio
from dataclasses import replace
from typing import TYPE_CHECKING

import sqlalchemy as sa

from plyground_server.store import ladders
from plyground_server.store.access.gateway import Store

if TYPE_CHECKING:
    from plyground_server.competitions.ladders.report import Report

_KEPT = 20


class Scoreboard:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._kept: dict[str, tuple[int | None, Report]] = {}
        self._one_at_a_time = asyncio.Lock()

    async def report(self, name: str) -> "Report":
        version = await self._store.read(ladders.version_of, name)
        async with self._one_at_a_time:
            if name not in self._kept or (self._kept[name][0] or 0) < (version or 0):
                self._kept[name] = version, await self._store.read(_public_report, name)
            report = self._kept[name][1]
            if len(self._kept) > _KEPT:
                del self._kept[next(iter(self._kept))]
            return report


def _public_report(connection: sa.Connection, name: str) -> "Report":
    # Imported here, so that a server without ladders needs no SciPy.
    from plyground_server.competitions.ladders.report import report_on

    report = report_on(connection, ladders.whole(connection, name), anchor=None)
    # A reason quotes the bot's own error, which may hold a path.
    return replace(report, forfeits=[replace(each, reason="") for each in report.forfeits])
