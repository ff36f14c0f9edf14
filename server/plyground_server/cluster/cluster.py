"""This node among the others: it tells them who is here, and takes in what they have done."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress

import msgspec
from msgspec import Struct

from plyground_games.errors import UNREADABLE
from plyground_server.cluster.coalesced_task import Chore
from plyground_server.cluster.mirror import Hint, Mirror
from plyground_server.match.model import Person
from plyground_server.rooms.lobby import LobbyFeed
from plyground_server.rooms.presence import Attendance
from plyground_server.rooms.registry import Hall
from plyground_server.rooms.room import Room
from plyground_server.rooms.subscriptions import Attention, Audience
from plyground_server.rooms.tasks import Tasks
from plyground_server.store import heartbeat
from plyground_server.store.heartbeat import Card

log = logging.getLogger("plyground.nodes")
# How long a card goes on saying that someone left on purpose.
_FAREWELL_MS = 3000
# Clocks are judged on any node, so all keep the database's time, to within this.
_DRIFT_MS = 50


class News(Struct, frozen=True, omit_defaults=True):
    """What one node tells the others over the broker. Losing it, or forging it, changes no result."""

    node: str
    hints: list[Hint] = []
    card: bool = False


class Cluster:
    def __init__(
        self, hall: Hall, audience: Audience, attendance: Attendance, lobby: LobbyFeed, tasks: Tasks
    ) -> None:
        self._hall, self._audience, self._attendance, self._lobby = hall, audience, attendance, lobby
        self._store, self._clock, self._roster = hall.store, hall.clock, hall.roster
        self._mirror = Mirror(hall, audience, tasks)
        self._beating = Chore(tasks, self._beat, rest=2)
        self._looking = Chore(tasks, self._look, rest=2)
        self._polling = Chore(tasks, self._poll, rest=4)
        self._card: Card | None = None
        self._left_ms: dict[int, int] = {}
        self._hints: list[Hint] = []
        self._members: set[str] = set()
        self.devices: set[str] = set()
        self.duties: Callable[[], frozenset[str]] = frozenset
        # Without a broker, the others find out by their polls.
        self.tell: Callable[[bytes], None] = lambda news: None
        hall.reviewers += [self._mirror.review, self._note]
        attendance.listeners.append(self._beating.soon)

    async def join(self) -> None:
        await self.keep_time()
        self._roster.since_ms = self._clock.now_ms()
        await self._beat()
        await self._look()

    async def keep_time(self) -> None:
        asked_ms = self._clock.now_ms()
        told_ms = await self._store.read(heartbeat.database_time_ms)
        trip_ms = self._clock.now_ms() - asked_ms
        if abs(told_ms - asked_ms - trip_ms // 2) > _DRIFT_MS + trip_ms:
            self._clock.set(told_ms + trip_ms // 2)

    async def beat(self) -> None:
        """Let the other nodes see who is here, if the database is up."""
        await self._beating.soon().wait()

    async def catch_up(self, person: Person | None = None) -> None:
        """Learn what the others have committed, and all of a person's matches, if the database is up."""
        await self._polling.soon().wait()
        if person:
            await self._mirror.fetch(room.match.serial for room in self._hall.rooms_of(person.id))

    def note_leaving(self, person: Person, on_purpose: bool) -> None:
        if on_purpose:
            self._left_ms[person.id] = self._clock.now_ms()
        self._beating.soon()

    def hear(self, message: bytes) -> None:
        with suppress(*UNREADABLE):
            news = msgspec.json.decode(message, type=News)
            if news.node != self._roster.name:
                self._mirror.hear(hint for hint in news.hints if 0 < hint.serial < 2**63)
                if news.card:
                    self._looking.soon()

    async def retire(self) -> None:
        await self._store.write(heartbeat.retire, self._roster.name)
        self._tell(News(self._roster.name, card=True))

    def _note(self, room: Room) -> None:
        match = room.match
        if match.plies_played == 0 and self._audience.is_watched(match):
            self._beating.soon()  # A watcher may just have taken a seat, which changes our card.
        if match.node == self._roster.name:
            if not self._hints:
                asyncio.get_running_loop().call_soon(self._tell_hints)
            self._hints.append(Hint(match.serial, match.version, match.status))

    def _tell_hints(self) -> None:
        self._tell(News(self._roster.name, self._hints))
        self._hints = []

    def _tell(self, news: News) -> None:
        self.tell(msgspec.json.encode(news))

    async def _beat(self) -> None:
        if self._store.interrupted:
            await self._hall.recover()
        now_ms, roster, audience = self._clock.now_ms(), self._roster, self._audience
        self._left_ms = {player: ms for player, ms in self._left_ms.items() if ms > now_ms - _FAREWELL_MS}
        left, bots = frozenset(self._left_ms), tuple(audience.bots.values())
        devices, selective = frozenset(self.devices), self._selective_here()
        card = Card(
            roster.since_ms, roster.ladder, audience.here, left, bots, devices, self.duties(), selective
        )
        is_new, self._card = card != self._card, None
        if await self._store.write(heartbeat.beat, roster.name, now_ms, card if is_new else None):
            self._card = card
        if is_new:
            self._tell(News(roster.name, card=True))

    def _selective_here(self) -> dict[int, dict[str, int]]:
        """Only a player's own matches count, so that watching others' changes no card."""
        found: dict[int, dict[str, int]] = {}
        for player_id, watched in self._audience.selective_here():
            own = {room.match.id for room in self._hall.rooms_of(player_id)}
            found[player_id] = {match_id: level for match_id, level in sorted(watched) if match_id in own}
        return found

    async def _look(self) -> None:
        roster = self._roster
        others = await self._store.read(heartbeat.others, roster.name, self._clock.now_ms(), roster.others)
        if others != roster.others:
            roster.others, cards = others, [node.card for node in others.values()]
            players = frozenset[int]().union(*(card.players for card in cards))
            left = set[int]().union(*(card.left for card in cards))
            self._attendance.hear_of(players, _selective_on(cards), left)
            self._lobby.touch()
        if others.keys() != self._members:
            self._polling.soon()

    async def _poll(self) -> None:
        await self._looking.soon().wait()
        members = set(self._roster.others)
        # Who tends a match follows from its last change, so after a death every match must be current.
        await self._mirror.poll(everything=members != self._members)
        if members != self._members:
            log.info("%d nodes are up.", len(members) + 1)
            self._members = members
            self._hall.review_all()


def _selective_on(cards: Sequence[Card]) -> dict[int, dict[str, Attention]]:
    """Return the players who are present only in certain matches, on every node that they are on."""
    everywhere = set[int]().union(*(card.players.difference(card.selective) for card in cards))
    found: dict[int, dict[str, Attention]] = {}
    for card in cards:
        for player_id in card.selective.keys() - everywhere:
            levels = found.setdefault(player_id, {})
            for match_id, level in card.selective[player_id].items():
                levels[match_id] = max(Attention(level), levels.get(match_id, Attention.AWAY))
    return found
