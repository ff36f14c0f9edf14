"""One WebSocket: the Sans-I/O protocol of `websockets` on an asyncio transport.

We keep the transport, rather than going through ASGI, so that sending never waits and a stalled
peer can be cut off.
"""

import asyncio
import logging
import os
from collections import deque
from functools import lru_cache
from typing import cast

from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import OPEN
from websockets.server import ServerProtocol

from plyground_server.settings import Limits

GOODBYE_S = 1.0
# Pings, fragments and frames too short to be a command never reach the message rates. This many may
# come in ten seconds.
_MAX_ODD_FRAMES, _ODD_WINDOW_S = 1000, 10
_SHORTEST_COMMAND = len('{"type":"x"}')
_MAX_UNHANDLED = 4
# A client is pinged when it has been silent, and now and then to measure its lag.
_SILENT_S, _MEASURE_S, _DEAD_S = 10, 120, 30
_GOODBYES = (CloseCode.NORMAL_CLOSURE, CloseCode.GOING_AWAY, CloseCode.NO_STATUS_RCVD)
_TEXT, _DATA = Opcode.TEXT, (Opcode.TEXT, Opcode.BINARY, Opcode.CONT)

_library_log = logging.getLogger("plyground.sockets")
_library_log.setLevel(logging.WARNING)  # Below that it logs whole frames, tokens and all.


class WebSocket(asyncio.Protocol):
    """A subclass decides on the handshake in `on_request`, and then reads with `receive`."""

    def __init__(self, limits: Limits) -> None:
        most = max(limits.max_frame_bytes, limits.max_message_bytes)
        # It offers no compression, which would take a connection from 13 KiB to 54.
        self._protocol = ServerProtocol(max_size=most, logger=_library_log)
        self._max_unread_bytes = limits.max_unread_bytes
        self._loop = asyncio.get_running_loop()
        self._inbox: deque[bytes] = deque()
        self._fragments = b""
        self._arrival: asyncio.Future[None] | None = None
        self._is_open = self._is_paused = self._is_backed_up = False
        self._odd_frames, self._odd_since = 0, 0.0
        self._heard_at = self._pinged_at = self._loop.time()
        self._ping = b""
        self._lag_ms = 0

    @property
    def lag_ms(self) -> int:
        return self._lag_ms

    def on_request(self, request: Request) -> None:
        raise NotImplementedError

    def accept(self, request: Request) -> bool:
        """Answer the handshake. Return whether it was a valid one."""
        self.respond(self._protocol.accept(request))
        return self._is_open

    def respond(self, response: Response) -> None:
        self._protocol.send_response(response)
        self._is_open = self._protocol.state is OPEN
        self._flush()

    async def receive(self) -> bytes | None:
        """Return the next message, or None when the socket has closed and none is left."""
        while not self._inbox:
            if not self._is_open:
                return None
            if self._is_paused:
                self._is_paused = False
                self.transport.resume_reading()
            self._arrival = self._loop.create_future()
            await self._arrival
        return self._inbox.popleft()

    def send(self, message: bytes) -> None:
        if self._is_backed_up:  # A transport buffers without limit, and no timeout frees a full buffer.
            self.transport.abort()
        elif self._is_open and not self.transport.is_closing():
            self.transport.write(_header(len(message)) + message)

    def close(self, code: CloseCode, reason: str) -> None:
        if self._is_open:
            self._protocol.send_close(code, reason)
            self._flush()

    @property
    def said_goodbye(self) -> bool:
        """Whether the client closed the socket on purpose. An echo of our own goodbye does not count."""
        goodbye = self._protocol.close_rcvd if self._protocol.close_rcvd_then_sent else None
        return goodbye is not None and goodbye.code in _GOODBYES

    def measure_lag(self) -> None:
        if self._is_open:
            self._ping, self._pinged_at = os.urandom(4), self._loop.time()
            self._protocol.send_ping(self._ping)
            self._flush()

    def keep_alive(self) -> None:
        """Call every few seconds. Silence counts only after a ping, since we may have been paused."""
        now = self._loop.time()
        if self._ping and self._heard_at < self._pinged_at:
            if now - self._pinged_at > _DEAD_S - _SILENT_S:
                self.transport.abort()
        elif now - self._pinged_at > (_SILENT_S if now - self._heard_at > _SILENT_S else _MEASURE_S):
            self.measure_lag()

    # asyncio calls these.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.set_write_buffer_limits(self._max_unread_bytes, self._max_unread_bytes)

    def connection_lost(self, exc: Exception | None) -> None:
        self._is_open = self._is_backed_up = False
        self._wake()

    def pause_writing(self) -> None:
        self._is_backed_up = True

    def resume_writing(self) -> None:
        self._is_backed_up = False

    def data_received(self, data: bytes) -> None:
        self._heard_at = self._loop.time()
        self._protocol.receive_data(data)
        for event in self._protocol.events_received():
            if not isinstance(event, Frame):
                self.on_request(cast(Request, event))
            elif event.opcode is _TEXT and event.fin and len(event.data) >= _SHORTEST_COMMAND:
                self._inbox.append(bytes(event.data))
            else:
                self._take_odd(event)
        self._flush()
        self._wake()
        if len(self._inbox) > _MAX_UNHANDLED and self._is_open and not self._is_paused:
            self._is_paused = True
            self.transport.pause_reading()

    def _take_odd(self, frame: Frame) -> None:
        if self._heard_at > self._odd_since + _ODD_WINDOW_S:
            self._odd_frames, self._odd_since = 0, self._heard_at
        self._odd_frames += frame.opcode not in _DATA or not frame.fin or len(frame.data) < _SHORTEST_COMMAND
        if self._odd_frames > _MAX_ODD_FRAMES:
            self.transport.abort()
        elif frame.opcode in _DATA:
            self._fragments += frame.data
            if frame.fin:
                self._inbox.append(self._fragments)
                self._fragments = b""
        elif frame.opcode is Opcode.PONG and self._ping and frame.data == self._ping:
            self._lag_ms, self._ping = round(1000 * (self._heard_at - self._pinged_at)), b""

    def _flush(self) -> None:
        """Write what the protocol has to say itself: the handshake, pings, pongs and goodbyes."""
        transport = self.transport
        for data in self._protocol.data_to_send():
            if transport.is_closing():
                return
            if data:
                transport.write(data)
            elif transport.can_write_eof():
                transport.write_eof()
            else:
                transport.close()
            if self._protocol.close_expected():
                self._is_open = False
                self._wake()
                self._loop.call_later(GOODBYE_S, transport.abort)

    def _wake(self) -> None:
        if self._arrival and not self._arrival.done():
            self._arrival.set_result(None)


@lru_cache(4096)
def _header(size: int) -> bytes:
    """Return what begins a text frame of this size. Only that varies, so the library need not build each."""
    return Frame(Opcode.TEXT, bytes(size)).serialize(mask=False)[:-size]
