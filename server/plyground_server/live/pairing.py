"""Quick pairing. A seek is an invitation that the server fills, with the nearest rating that will do."""

import asyncio
import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress

from plyground_games import Game
from plyground_games.rules import SEATS
from plyground_server.live.audience import Audience
from plyground_server.live.clock import Clock
from plyground_server.live.hall import Hall
from plyground_server.live.room import Room, Sender
from plyground_server.match import referee
from plyground_server.match.events import Aborted, Created
from plyground_server.match.model import Match, Person, Terms
from plyground_server.protocol import Refused, TimeControl
from plyground_server.store import ratings
from plyground_server.store.gateway import Store

# The gap in rating that a seek accepts at first, and how fast that widens.
WINDOW, WIDENING_PER_S = 200, 50


class Pairing:
    def __init__(self, store: Store, clock: Clock, audience: Audience, hall: Hall) -> None:
        self._store = store
        self._clock = clock
        self._audience = audience
        self._hall = hall
        self._seeks: dict[str, Room] = {}
        self._one_at_a_time = asyncio.Lock()

    def review(self, room: Room) -> None:
        if room.match.terms.seeking and room.match.status == "waiting":
            self._seeks[room.match.id] = room
        else:
            self._seeks.pop(room.match.id, None)

    async def seek(self, person: Person, game: Game, clock: TimeControl | None, sender: Sender) -> Match:
        """Join a fitting seek, or else open one. Someone who is waiting already gets that seek again."""
        rating = await self._store.read(ratings.current, person, game.name, self._clock.now_ms())
        async with self._one_at_a_time:
            alike = self._alike(game, clock)
            if own := next((room for room in alike if room.match.seat_of(person)), None):
                return own.match
            for room in self._fitting(rating.rating, alike):
                with suppress(Refused):  # It was taken or withdrawn this instant.
                    return await room.submit(lambda match, _: referee.join(match, person), sender)
            terms = Terms(clock, rated=True, seeking=True)
            return await self._hall.open(
                Created(game.name, secrets.choice(SEATS), person, True, terms), [], sender
            )

    async def sweep(self) -> None:
        """Pair those who were too far apart at first. The later seek is aborted, and points to the match."""
        async with self._one_at_a_time:
            for room in sorted(self._seeks.values(), key=lambda room: room.match.created_ms, reverse=True):
                seek = room.match
                if seek.status == "waiting" and self._hall.roster.tends(seek) and self._is_attended(seek):
                    with suppress(Refused):
                        await self._pair(room)

    async def _pair(self, room: Room) -> None:
        """Both seeks change in one commit, so that neither can also be taken on another node."""
        seek, person = room.match, room.match.people[0]
        alike = self._alike(seek.position.game, seek.terms.clock)
        for other in self._fitting(_rating(seek), alike):
            if joined := referee.join(other.match, person):
                await self._hall.change_together([(other, joined), (room, Aborted(next=other.match.id))])
                return

    def _alike(self, game: Game, clock: TimeControl | None) -> list[Room]:
        seeks = self._seeks.values()
        return [
            room for room in seeks if room.match.position.game == game and room.match.terms.clock == clock
        ]

    def _fitting(self, rating: float, seeks: Iterable[Room]) -> Iterator[Room]:
        """Yield the seeks that would accept this rating, the nearest first."""
        for room in sorted(seeks, key=lambda room: abs(_rating(room.match) - rating)):
            seek = room.match
            window = WINDOW + WIDENING_PER_S * (self._clock.now_ms() - seek.created_ms) / 1000
            if seek.status == "waiting" and abs(_rating(seek) - rating) <= window and self._is_attended(seek):
                yield room

    def _is_attended(self, seek: Match) -> bool:
        return self._audience.is_online(seek.people[0].id)


def _rating(seek: Match) -> int:
    return next(rating.value for rating in seek.ratings or () if rating)
