"""`/healthz`. It writes, because a full or locked database can still be read."""

import asyncio

from plyground_server.rooms.registry import RoomRegistry
from plyground_server.store.access.gateway import Unavailable

PATIENCE_S = 2.0


class Health:
    def __init__(self, registry: RoomRegistry) -> None:
        self._registry = registry
        self._probe: asyncio.Task[bool] | None = None

    async def check(self) -> None:
        """Raise Unavailable unless a write succeeds soon. Those who ask together share one."""
        if self._probe is None or self._probe.done():
            self._probe = asyncio.create_task(self._can_write())
        done, _ = await asyncio.wait([self._probe], timeout=PATIENCE_S)
        if not (done and done.pop().result()):
            raise Unavailable

    async def _can_write(self) -> bool:
        try:
            await self._registry.beat()
        except Unavailable:
            return False
        return True
