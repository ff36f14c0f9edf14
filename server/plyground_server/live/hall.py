"""All the rooms: opening them, finding them, and closing them when their match ends."""

import secrets
from collections.abc import Sequence
from contextlib import suppress

from plyground_server.live.audience import Audience, Groups, Peer
from plyground_server.live.bot_turns import BotTurns
from plyground_server.live.clock import Clock
from plyground_server.live.room import Room, Sender
from plyground_server.match.events import Change, Created, apply, begin
from plyground_server.match.model import Match, Person
from plyground_server.store import matches
from plyground_server.store.gateway import Store, Unavailable

# Easy to read aloud and to type: one case, and no 0, o, 1, i or l. Twelve of them hold 59 bits.
_ID_ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"
_ID_LENGTH = 12


def random_id(length: int = _ID_LENGTH) -> str:
    return "".join(secrets.choice(_ID_ALPHABET) for _ in range(length))


class Hall:
    def __init__(self, store: Store, clock: Clock, audience: Audience, bots: BotTurns) -> None:
        self._store = store
        self._clock = clock
        self._audience = audience
        self._bots = bots
        self._rooms: dict[str, Room] = {}
        self._seated: Groups[int, Room] = Groups()

    async def resume(self) -> None:
        """Reopen the room of every match that was in play when the server last stopped."""
        for match in await self._store.read(matches.live):
            self._changed(self._room_for(match), None)

    async def open(self, created: Created, then: Sequence[Change], sender: Sender) -> Match:
        """Store a new match with its first events, then announce it."""
        now_ms = self._clock.now_ms()
        match = begin(random_id(), created, now_ms)
        for event in then:
            match = apply(match, event, now_ms)
        try:
            await self._store.write(matches.append, match, [created, *then], sender.origin)
        except Unavailable:
            if not await self._was_stored(match):
                raise
        self._changed(self._room_for(match), sender.peer)
        return match

    async def room(self, match_id: str) -> Room:
        """Return a match's room. For a finished match that is a passing one, which only refuses."""
        if room := self._rooms.get(match_id):
            return room
        match = await self._store.read(matches.required, match_id)
        room = self._room_for(match)
        if not match.finished and match_id not in self._rooms:
            self._changed(room, None)  # Its first commit seemed to fail, but had gone through.
        return room

    def matches_of(self, person: Person) -> list[Match]:
        return [room.match for room in self._seated[person.id]]

    async def _was_stored(self, match: Match) -> bool:
        with suppress(Unavailable):
            return await self._store.read(matches.with_id, match.id) is not None
        return False

    def _room_for(self, match: Match) -> Room:
        return self._rooms.get(match.id) or Room(match, self._store, self._clock, self._changed)

    def _changed(self, room: Room, sender: Peer | None) -> None:
        """The one path after every commit, and so also the one that ends a match."""
        match = room.match
        self._audience.announce(match, skip=sender)
        self._bots.review(room)
        if match.finished:
            self._rooms.pop(match.id, None)
            for person in match.people:
                self._seated.discard(person.id, room)
        else:
            self._rooms[match.id] = room
            for person in match.people:
                self._seated.add(person.id, room)
