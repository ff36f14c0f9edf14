"""Limits on TCP connections, which hold before a client has sent a whole request."""

import asyncio
from collections import Counter
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

from plyground_server.settings import Settings
from plyground_server.web.proxies import client_address, is_proxy
from plyground_server.web.websocket import GOODBYE_S

# For one request: sending it, and reading its answer.
REQUEST_S = 60.0


def peer_of(transport: asyncio.BaseTransport) -> str:
    return str((transport.get_extra_info("peername") or [""])[0])


class TcpConnections:
    """Counts the connections from each address, whatever they are for."""

    def __init__(self, settings: Settings) -> None:
        # Up to here there is room to load the page, and to be told which limit was reached.
        self._most = 2 * settings.limits.max_address_connections + 100
        self._proxies = settings.trusted_proxies
        self._addresses: dict[asyncio.BaseTransport, str] = {}
        self._counts: Counter[str] = Counter()

    def admit(self, transport: asyncio.BaseTransport) -> bool:
        peer = peer_of(transport)
        address = self._addresses[transport] = client_address(peer, [], [])
        self._counts[address] += 1
        return self._counts[address] <= self._most or is_proxy(peer, self._proxies)

    def remove(self, transport: asyncio.BaseTransport) -> None:
        address = self._addresses.pop(transport)
        self._counts[address] -= 1
        if not self._counts[address]:
            del self._counts[address]


class HttpConnection(H11Protocol):
    """uvicorn's own would take any number of connections, and wait for ever for a request."""

    def __init__(self, tcp: TcpConnections, **options: Any) -> None:
        super().__init__(**options)
        self._tcp = tcp
        self._cut_off: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._cut_off_in(REQUEST_S)
        if not self._tcp.admit(transport):
            transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._cut_off_in(None)
        self._tcp.remove(self.transport)

    def on_response_complete(self) -> None:
        if not self.transport.is_closing():
            self._cut_off_in(REQUEST_S)
        super().on_response_complete()

    def handle_websocket_upgrade(self, event: Any) -> None:
        self._cut_off_in(None)
        super().handle_websocket_upgrade(event)

    def shutdown(self) -> None:
        super().shutdown()
        self._cut_off_in(GOODBYE_S)

    def _cut_off_in(self, seconds: float | None) -> None:
        if self._cut_off:
            self._cut_off.cancel()
        self._cut_off = None if seconds is None else self.loop.call_later(seconds, self.transport.abort)
