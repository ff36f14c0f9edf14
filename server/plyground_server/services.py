"""The parts of a running server, and how they are wired together."""

from plyground_server.live.audience import Audience
from plyground_server.live.bot_turns import BotTurns
from plyground_server.live.clock import Clock
from plyground_server.live.hall import Hall
from plyground_server.live.lobby import LobbyFeed
from plyground_server.live.pairing import Pairing
from plyground_server.live.presence import Attendance
from plyground_server.live.tasks import Tasks
from plyground_server.live.timers import Timers
from plyground_server.pool.background import Background
from plyground_server.pool.pool import Pool
from plyground_server.settings import Settings
from plyground_server.store.gateway import Store


class Services:
    def __init__(self, settings: Settings, clock: Clock, store: Store, pool: Pool) -> None:
        self.settings = settings
        self.clock = clock
        self.store = store
        self.tasks = Tasks()
        self.audience = Audience()
        self.hall = Hall(store, clock, self.audience)
        self.attendance = Attendance(clock, self.audience, self.hall)
        self.lobby = LobbyFeed(clock, self.audience, self.hall)
        self.pairing = Pairing(store, clock, self.audience, self.hall)
        self.background = Background(pool, settings)
        self._timers = Timers(clock, self.tasks, settings)
        bots = BotTurns(pool, clock, self.tasks, settings)
        self.hall.reviewers += [each.review for each in (bots, self._timers, self.attendance, self.pairing)]
        self.hall.reviewers.append(self.lobby.touch)

    async def close(self) -> None:
        await self.tasks.close()
        await self.background.close()
        self._timers.close()
