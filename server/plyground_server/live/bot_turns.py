"""Makes the built-in bots move when it is their turn."""

import asyncio
import logging
from functools import partial

from msgspec.structs import replace

from plyground_ai import Choice, choose
from plyground_server.live.clock import Clock
from plyground_server.live.room import Room
from plyground_server.match import referee
from plyground_server.match.events import Moved
from plyground_server.match.model import Bot, Match
from plyground_server.pool.pool import Pool
from plyground_server.protocol import Refused
from plyground_server.settings import Settings
from plyground_server.store.gateway import Conflict, Unavailable

log = logging.getLogger("plyground.bots")
RETRY_S = 2.0


class BotTurns:
    def __init__(self, pool: Pool, clock: Clock, settings: Settings) -> None:
        self._pool = pool
        self._clock = clock
        self._max_think_s = settings.max_think_s
        self._models = settings.models
        self._thinking: dict[str, asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def review(self, room: Room) -> None:
        """Call after each change: drops a question that is out of date, and asks the new one."""
        if outdated := self._thinking.pop(room.match.id, None):
            outdated.cancel()
        if bot := room.match.bot_to_move:
            task = self._thinking[room.match.id] = asyncio.create_task(self._take_turn(room, room.match, bot))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _take_turn(self, room: Room, asked: Match, bot: Bot) -> None:
        choice = await self._think(asked, bot)
        # From here on the task is not cancelled: the referee drops an answer that came too late.
        del self._thinking[asked.id]
        while True:
            try:
                await room.submit(partial(_play, asked, choice))
            except (Conflict, Unavailable):
                await self._clock.sleep(RETRY_S)
                continue
            except Refused as refusal:
                log.debug("A bot's answer in match %s was dropped: %s", asked.id, refusal)
            return

    async def _think(self, match: Match, bot: Bot) -> Choice:
        question = partial(choose, bot.spec, match.position, cap_s=self._max_think_s, models=self._models)
        owner = match.people[0].id
        while True:
            try:
                return await self._pool.run(owner, question, self._max_think_s)
            except Exception:
                log.exception("The bot in match %s failed to answer, and is asked again.", match.id)
                await self._clock.sleep(RETRY_S)


def _play(asked: Match, choice: Choice, match: Match, now_ms: int) -> Moved:
    moved = referee.play(match, asked.position.turn, asked.version, choice.move, now_ms)
    return replace(
        moved, note=replace(moved.note, ply=choice.ply or None, capped=choice.capped, gamble=choice.gamble)
    )
