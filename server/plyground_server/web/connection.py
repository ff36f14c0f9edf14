"""One TCP connection: limits on connections and control frames, keep-alive pings, and lag."""

import asyncio
import os
from collections import Counter
from typing import Any

from websockets.asyncio.server import ServerConnection
from websockets.frames import Frame, Opcode
from websockets.protocol import OPEN, Event

from plyground_server.settings import Settings
from plyground_server.web.proxies import client_address, is_proxy

# Pings, fragments and frames too short to be a command never reach the message rates. This many may
# come in ten seconds.
_MAX_ODD_FRAMES, _ODD_WINDOW_S = 1000, 10
_SHORTEST_COMMAND = len('{"type":"x"}')
_MESSAGES = (Opcode.TEXT, Opcode.BINARY)
# A client is pinged when it has been silent, and now and then to measure its lag.
_SILENT_S, _MEASURE_S, _DEAD_S = 10, 120, 30


class Connection(ServerConnection):
    def __init__(self, settings: Settings, opened: Counter[str], *arguments: Any, **options: Any) -> None:
        """`opened` counts the TCP connections from each address, whatever they are for."""
        super().__init__(*arguments, **options)
        self._settings, self._opened = settings, opened
        self._odd_frames, self._odd_since = 0, 0.0
        self._peer = self._counted_as = self.address = ""
        self._heard_at = self._pinged_at = self.loop.time()
        self._ping = b""

    def identify(self) -> None:
        """Call once the request is there: behind a proxy, only its headers say who this is."""
        forwarded_for = self.request.headers.get_all("X-Forwarded-For") if self.request else []
        self.address = client_address(self._peer, forwarded_for, self._settings.trusted_proxies)

    def measure_lag(self) -> None:
        if self.protocol.state is OPEN and not self.transport.is_closing():
            self._ping, self._pinged_at = os.urandom(4), self.loop.time()
            self.protocol.send_ping(self._ping)
            self.send_data()

    def keep_alive(self) -> None:
        """Call every few seconds. The library's own pings everyone, from a task for each connection."""
        now = self.loop.time()
        if now - self._heard_at > _DEAD_S:
            self.transport.abort()
        elif now - self._pinged_at > (_SILENT_S if now - self._heard_at > _SILENT_S else _MEASURE_S):
            self.measure_lag()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._peer = (self.remote_address or [""])[0]
        self._counted_as = client_address(self._peer, [], [])
        self._opened[self._counted_as] += 1
        # Up to here there is room to load the page, and to be told which limit was reached.
        most = 2 * self._settings.limits.max_address_connections + 100
        if self._opened[self._counted_as] > most and not is_proxy(self._peer, self._settings.trusted_proxies):
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._opened[self._counted_as] -= 1
        if not self._opened[self._counted_as]:
            del self._opened[self._counted_as]

    def process_event(self, event: Event) -> None:
        self._heard_at = now = self.loop.time()
        if isinstance(event, Frame) and not (
            event.opcode in _MESSAGES and len(event.data) >= _SHORTEST_COMMAND
        ):
            if now > self._odd_since + _ODD_WINDOW_S:
                self._odd_frames, self._odd_since = 0, now
            self._odd_frames += 1
            if self._odd_frames > _MAX_ODD_FRAMES:
                self.transport.abort()
                return
            if event.opcode is Opcode.PONG and self._ping and event.data == self._ping:
                self.latency, self._ping = now - self._pinged_at, b""
        super().process_event(event)
