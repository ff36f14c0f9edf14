"""The server's time, behind a seam so that tests can set it."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol


class Alarm(Protocol):
    def cancel(self) -> None: ...


class Clock:
    """Unix time as of start-up, then steady: setting the system's clock back or forth flags nobody."""

    def __init__(self) -> None:
        self._offset_ns = time.time_ns() - time.monotonic_ns()

    def now_ms(self) -> int:
        return (time.monotonic_ns() + self._offset_ns) // 1_000_000

    def set(self, now_ms: int) -> None:
        self._offset_ns = now_ms * 1_000_000 - time.monotonic_ns()

    def call_later(self, delay_ms: int, callback: Callable[[], None]) -> Alarm:
        return asyncio.get_running_loop().call_later(delay_ms / 1000, callback)

    async def sleep(self, seconds: float) -> None:
        rung = asyncio.Event()
        alarm = self.call_later(round(1000 * seconds), rung.set)
        try:
            await rung.wait()
        finally:
            alarm.cancel()
