"""The parts of a running server, and how they are wired together."""

from contextlib import suppress

from plyground_server.cluster.cluster import Cluster
from plyground_server.competitions.ladders.scoreboard import Scoreboard
from plyground_server.ids import random_id
from plyground_server.match.model import Person
from plyground_server.metrics import Metrics
from plyground_server.rooms.bot_turns import BotTurns
from plyground_server.rooms.clock import Clock
from plyground_server.rooms.lobby import LobbyFeed
from plyground_server.rooms.membership import Membership
from plyground_server.rooms.pairing import Pairing
from plyground_server.rooms.presence import PresenceTracker
from plyground_server.rooms.quotas import Quotas
from plyground_server.rooms.registry import RoomRegistry
from plyground_server.rooms.subscriptions import Subscriptions
from plyground_server.rooms.tasks import Tasks
from plyground_server.rooms.timers import Timers
from plyground_server.settings import Settings
from plyground_server.store import heartbeat
from plyground_server.store.access.gateway import Store, Unavailable
from plyground_server.workers.background import Background
from plyground_server.workers.pool import Pool


class Services:
    def __init__(self, settings: Settings, clock: Clock, store: Store, pool: Pool) -> None:
        self.settings = settings
        self.clock = clock
        self.store = store
        self.tasks = Tasks()
        self.membership = Membership(random_id(8) if store.shared else "", clock.now_ms())
        self.subscriptions = Subscriptions()
        self.registry = RoomRegistry(store, clock, self.membership, self.subscriptions)
        self.presence = PresenceTracker(clock, self.subscriptions, self.registry, self.tasks)
        self.lobby = LobbyFeed(clock, self.subscriptions, self.registry)
        self.pairing = Pairing(self.subscriptions, self.registry)
        self.background = Background(pool, settings.limits)
        self.quotas = Quotas(clock, settings.limits)
        self.metrics = Metrics(self.registry, self.subscriptions, self.quotas, self.background)
        self.scoreboard = Scoreboard(store)
        # The edits of players that this node made itself, and so need not carry out.
        self.own_edits: set[int] = set()
        self._timers = Timers(clock, self.membership, self.tasks, settings)
        bots = BotTurns(pool, clock, self.membership, self.tasks, settings)
        self.registry.listeners += [
            bots.on_change,
            self._timers.on_change,
            self.presence.check_first_move,
            self.lobby.touch,
        ]
        self.registry.status_listeners += [
            self.presence.on_change,
            self.pairing.on_change,
            self.quotas.on_change,
        ]
        self.presence.listeners.append(self.lobby.touch)
        self.registry.on_recovery = self.presence.forgive
        self.cluster = (
            Cluster(self.registry, self.subscriptions, self.presence, self.lobby, self.tasks)
            if store.shared
            else None
        )

    async def catch_up(self, person: Person | None = None) -> None:
        """Call before answering from what may have changed on another node."""
        if self.cluster:
            await self.cluster.catch_up(person)

    async def close(self) -> None:
        await self.tasks.close()
        await self.background.close()
        self._timers.close()
        with suppress(Unavailable):
            if not self.store.interrupted:  # The refund of the downtime begins here.
                await self.store.write(heartbeat.beat, self.membership.name, self.clock.now_ms())
                if self.cluster:
                    await self.cluster.retire()
