"""How much each player and each address has used of its limits. A node counts for itself."""

import asyncio
from collections import Counter
from collections.abc import Hashable

from plyground_server.live.clock import Clock
from plyground_server.live.room import Room
from plyground_server.protocol import Refused
from plyground_server.settings import Limits

# A rate may be used up this many seconds ahead.
BURST_S = 10
_HOUR_S = 3600
_USUAL_PER_S, _SLOW_LANE_S = 5, 0.001


class Rate:
    """A token bucket for each key, kept as the moment at which it will be full again."""

    def __init__(self, clock: Clock, per_s: float, burst_s: float, sentence: str = "") -> None:
        self._clock, self._sentence = clock, sentence
        self._token_ms, self._burst_ms = 1000 / per_s, 1000 * burst_s
        self._full_at_ms: dict[Hashable, float] = {}

    def allows(self, key: Hashable, tokens: int = 1) -> bool:
        """Take tokens unless the bucket is empty, and return whether that was done."""
        now_ms = self._clock.now_ms()
        full_at_ms = max(self._full_at_ms.get(key, now_ms), now_ms)
        if full_at_ms - now_ms >= self._burst_ms - self._token_ms / 2:
            return False
        self._full_at_ms[key] = full_at_ms + tokens * self._token_ms
        return True

    def take(self, key: Hashable, tokens: int = 1) -> None:
        if not self.allows(key, tokens):
            raise Refused("rate_limited", f"Slow down. {self._sentence}")

    def give_back(self, key: Hashable) -> None:
        if key in self._full_at_ms:
            self._full_at_ms[key] -= self._token_ms

    def forget_the_idle(self) -> None:
        now_ms = self._clock.now_ms()
        self._full_at_ms = {key: at_ms for key, at_ms in self._full_at_ms.items() if at_ms > now_ms}


class Count:
    """How many of something each key holds at once."""

    def __init__(self, limits: Limits, name: str, code: str) -> None:
        self._most: int = getattr(limits, name)
        self._code, self._sentence = code, limits.sentence(name)
        self._held: Counter[Hashable] = Counter()

    def __getitem__(self, key: Hashable) -> int:
        return self._held[key]

    def require_room(self, key: Hashable) -> None:
        if self._held[key] >= self._most:
            raise Refused(self._code, self._sentence)

    def add(self, key: Hashable) -> None:
        self._held[key] += 1

    def remove(self, key: Hashable) -> None:
        self._held[key] -= 1
        if not self._held[key]:
            del self._held[key]


class Quotas:
    def __init__(self, clock: Clock, limits: Limits) -> None:
        def rate(name: str, period_s: int = 1, burst_s: int = BURST_S) -> Rate:
            return Rate(clock, getattr(limits, name) / period_s, burst_s, limits.sentence(name))

        self.player_messages = rate("max_player_rate")
        self.address_messages = rate("max_address_rate")
        self.requests = rate("max_address_requests")
        self.names = rate("max_address_names", _HOUR_S, _HOUR_S)
        self._usual = Rate(clock, _USUAL_PER_S, BURST_S)
        self._address_connections = Count(limits, "max_address_connections", "too_many_connections")
        self.connections = Count(limits, "max_connections", "too_many_connections")
        self.matches = Count(limits, "max_address_matches", "too_many_matches")
        self._slow_lane = asyncio.Lock()
        self._begun_from: dict[str, str] = {}

    async def take_turns(self, sender: Hashable) -> None:
        """Let others go first. All who send more than a person would share one slow lane, however many."""
        if self._usual.allows(sender):
            await asyncio.sleep(0)
        else:
            async with self._slow_lane:
                await asyncio.sleep(_SLOW_LANE_S)

    def connect(self, address: str) -> None:
        """Count a connection from this address, or raise Refused."""
        self._address_connections.require_room(address)
        self.connections.require_room(None)
        self._address_connections.add(address)
        self.connections.add(None)

    def disconnect(self, address: str) -> None:
        self._address_connections.remove(address)
        self.connections.remove(None)

    def begin(self, room: Room, address: str) -> None:
        """Count a live match against the address that asked for it, until it ends."""
        if room.match.id not in self._begun_from:
            self._begun_from[room.match.id] = address
            self.matches.add(address)

    def review(self, room: Room) -> None:
        if room.match.finished and (address := self._begun_from.pop(room.match.id, None)) is not None:
            self.matches.remove(address)

    def forget_the_idle(self) -> None:
        for rate in (self.player_messages, self.address_messages, self.requests, self.names, self._usual):
            rate.forget_the_idle()
