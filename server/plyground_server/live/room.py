"""A room owns one match, and takes commands about it one at a time."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from plyground_server.live.audience import Peer
from plyground_server.live.clock import Clock
from plyground_server.match.events import Change, apply
from plyground_server.match.model import Match
from plyground_server.store import matches
from plyground_server.store.gateway import Conflict, Store, Unavailable
from plyground_server.store.log import Entry, Origin

# Given the match and the time, returns what happens, or None if nothing does, or raises Refused.
Decision = Callable[[Match, int], Change | None]
RETRY_S = 1.0


@dataclass(frozen=True, slots=True)
class Sender:
    """Where a command came from. Its peer gets a reply, and so is left out of the announcement."""

    peer: Peer | None = None
    origin: Origin | None = None


SERVER = Sender()


class Room:
    def __init__(
        self, match: Match, store: Store, clock: Clock, on_change: Callable[["Room", Peer | None], None]
    ) -> None:
        self.match = match
        self._store = store
        self._clock = clock
        self._on_change = on_change
        self._one_at_a_time = asyncio.Lock()
        self._in_doubt = False

    async def submit(self, decide: Decision, sender: Sender = SERVER) -> Match:
        """Decide, commit, then announce. Return the match as it then stands, or raise Refused."""
        async with self._one_at_a_time:
            if self._in_doubt:
                await self._reread()
            while True:
                judged, now_ms = self.match, self._clock.now_ms()
                event = decide(judged, now_ms)
                try:
                    if event is not None:
                        await self._commit(apply(judged, event, now_ms), event, sender)
                    return self.match
                except Conflict:
                    # If another event took this version, judge again in the light of it.
                    if self.match is judged:
                        raise

    async def insist(self, decide: Decision) -> None:
        """Submit for the server itself, and again for as long as the database fails."""
        while True:
            with suppress(Unavailable):
                await self.submit(decide)
                return
            await self._clock.sleep(RETRY_S)

    async def _commit(self, changed: Match, event: Change, sender: Sender) -> None:
        ends = changed.finished and not self.match.finished
        try:
            # First, so that a crash cannot take back a move that someone saw.
            self.match = await self._store.append(Entry(changed, [event], sender.origin, ends))
        except (Conflict, Unavailable):
            # The commit may have gone through all the same. Only the database knows.
            self._in_doubt = True
            with suppress(Unavailable):
                await self._reread()
            if replace(self.match, ratings=changed.ratings) != changed:
                raise
        else:
            self._on_change(self, sender.peer)

    async def _reread(self) -> None:
        stored = await self._store.read(matches.required, self.match.id)
        self._in_doubt = False
        if stored.version > self.match.version:
            self.match = stored
            self._on_change(self, None)
