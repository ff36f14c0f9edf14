"""The server's time, behind a seam so that tests can set it."""

import asyncio
import time


class Clock:
    def now_ms(self) -> int:
        return time.time_ns() // 1_000_000

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
