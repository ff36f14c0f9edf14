"""A session over a WebSocket."""

import asyncio
from collections import Counter
from contextlib import suppress
from functools import lru_cache

import msgspec
from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import OPEN

from plyground_server.handlers.session import NewSession, Session
from plyground_server.protocol import Error, Refused
from plyground_server.rooms.quotas import Quotas
from plyground_server.settings import Settings
from plyground_server.web.connection import Connection

_GOODBYES = (CloseCode.NORMAL_CLOSURE, CloseCode.GOING_AWAY, CloseCode.NO_STATUS_RCVD)


class SocketPeer:
    def __init__(self, connection: Connection, max_unread_bytes: int) -> None:
        self.address = connection.address
        self._connection = connection
        self._max_unread_bytes = max_unread_bytes

    @property
    def lag_ms(self) -> int:
        return round(1000 * self._connection.latency)

    def dismiss(self) -> None:
        self._connection.transport.close()

    def send(self, message: bytes) -> None:
        transport = self._connection.transport
        if self._connection.protocol.state is not OPEN or transport.is_closing():
            return
        # A transport buffers without limit, and no timeout frees a full buffer.
        if transport.get_write_buffer_size() > self._max_unread_bytes:
            transport.abort()
        else:
            transport.write(_header(len(message)) + message)


@lru_cache(4096)
def _header(size: int) -> bytes:
    """Return what begins a text frame of this size. Only that varies, so the library need not build each."""
    return Frame(Opcode.TEXT, bytes(size)).serialize(mask=False)[:-size]


class Sockets:
    def __init__(
        self, settings: Settings, new_session: NewSession, quotas: Quotas, refusals: Counter[str]
    ) -> None:
        self._settings = settings
        self._new_session = new_session
        self._quotas = quotas
        self._refusals = refusals

    async def handle_connection(self, connection: ServerConnection) -> None:
        assert isinstance(connection, Connection)
        peer = SocketPeer(connection, self._settings.limits.max_unread_bytes)
        try:
            self._quotas.connect(peer.address)
        except Refused as refusal:
            await self._turn_away(connection, refusal)
            return
        session = self._new_session(peer)
        try:
            with suppress(ConnectionClosed):
                if await _greeted(session, connection, self._settings.hello_timeout_s):
                    connection.measure_lag()
                    while True:
                        await session.receive(await connection.recv(decode=False))
        finally:
            self._quotas.disconnect(peer.address)
            # Only if the client began it: when we stop, it merely echoes our goodbye.
            goodbye = connection.protocol.close_rcvd if connection.protocol.close_rcvd_then_sent else None
            session.close(on_purpose=goodbye is not None and goodbye.code in _GOODBYES)

    async def _turn_away(self, connection: Connection, refusal: Refused) -> None:
        """Refuse a connection with a message. A browser would hide an HTTP status from the page."""
        self._refusals[refusal.code] += 1
        with suppress(ConnectionClosed):
            await connection.send(msgspec.json.encode(Error(refusal.code, refusal.message)), text=True)
            await connection.close(CloseCode.TRY_AGAIN_LATER, refusal.message)


async def _greeted(session: Session, connection: ServerConnection, timeout_s: float) -> bool:
    deadline = asyncio.get_running_loop().time() + timeout_s
    while session.person is None:
        try:
            async with asyncio.timeout_at(deadline):
                message = await connection.recv(decode=False)
        except TimeoutError:
            await connection.close(CloseCode.POLICY_VIOLATION, f"Say hello within {timeout_s:g} seconds.")
            return False
        await session.receive(message)
    return True
