"""All the rooms: opening them, finding them, and closing them when their match ends."""

import asyncio
import secrets
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from plyground_server.live.audience import Audience, Groups, Peer
from plyground_server.live.clock import Clock
from plyground_server.live.room import Room, Sender
from plyground_server.match.events import Change, Created, Renamed, Resumed, opened
from plyground_server.match.model import Match, Person
from plyground_server.match.view import state_of
from plyground_server.store import heartbeat, matches
from plyground_server.store.gateway import Store, Unavailable
from plyground_server.store.log import Entry

# Easy to read aloud and to type: one case, and no 0, o, 1, i or l. Twelve of them hold 59 bits.
_ID_ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"
_ID_LENGTH = 12


def random_id(length: int = _ID_LENGTH) -> str:
    return "".join(secrets.choice(_ID_ALPHABET) for _ in range(length))


class Hall:
    def __init__(self, store: Store, clock: Clock, audience: Audience) -> None:
        self._store = store
        self._clock = clock
        self._audience = audience
        self._rooms: dict[str, Room] = {}
        self._concerning: Groups[int, Room] = Groups()
        # Each is called after every change to a room, once it has been announced.
        self.reviewers: list[Callable[[Room], None]] = []

    @property
    def rooms(self) -> Iterable[Room]:
        """The rooms of the live matches, oldest first."""
        return self._rooms.values()

    def is_live(self, match_id: str) -> bool:
        return match_id in self._rooms

    def rooms_of(self, person: Person) -> list[Room]:
        """Return the rooms in which a person has a seat, or a challenge."""
        return self._concerning[person.id]

    async def resume(self) -> None:
        """Reopen the room of every match that was in play, and refund the downtime to its clock."""
        last_beat_ms = await self._store.read(heartbeat.last_beat_ms)

        def refund(match: Match, now_ms: int) -> Resumed:
            return Resumed(max(0, now_ms - max(last_beat_ms, match.updated_ms)))

        async def reopen(room: Room) -> None:
            if room.match.terms.clock and room.match.status == "playing":
                await room.submit(refund)
            else:
                self._changed(room, None)

        await asyncio.gather(
            *(reopen(self._room_for(match)) for match in await self._store.read(matches.live))
        )

    async def open(self, created: Created, then: Sequence[Change], sender: Sender) -> Match:
        """Store a new match with its first events, then announce it."""
        match = opened(random_id(), created, then, self._clock.now_ms())
        try:
            match = await self._store.append(Entry(match, [created, *then], sender.origin))
        except Unavailable:
            if not (stored := await self._stored_after_all(match)):
                raise
            match = stored
        self._changed(self._room_for(match), sender.peer)
        return match

    async def room(self, match_id: str) -> Room:
        """Return a match's room. A finished match gets a passing one: the database settles any race."""
        if room := self._rooms.get(match_id):
            return room
        match = await self._store.read(matches.required, match_id)
        room = self._room_for(match)
        if not match.finished and match_id not in self._rooms:
            self._changed(room, None)  # A rematch, which was stored along with the match before it.
        return room

    async def rename(self, person: Person) -> None:
        """Show a person's new name in their live matches."""

        def renamed(match: Match, _: int) -> Renamed | None:
            return None if person in match.concerned else Renamed(person)

        await asyncio.gather(*(room.submit(renamed) for room in self.rooms_of(person)))

    async def _stored_after_all(self, match: Match) -> Match | None:
        with suppress(Unavailable):
            return await self._store.read(matches.with_id, match.id)
        return None

    def _room_for(self, match: Match) -> Room:
        return self._rooms.get(match.id) or Room(match, self._store, self._clock, self._changed)

    def _changed(self, room: Room, sender: Peer | None) -> None:
        """The one path after every commit, and so also the one that ends a match."""
        match = room.match
        if match.finished:
            self._rooms.pop(match.id, None)
            for person in match.concerned:
                self._concerning.discard(person.id, room)
        else:
            self._rooms[match.id] = room
            for person in match.concerned:
                self._concerning.add(person.id, room)
        self._audience.announce(match, state_of(match, self._clock.now_ms()), skip=sender)
        for review in self.reviewers:
            review(room)
