"""Many players in one process, light enough to leave the other core to the server.

They speak just enough WebSocket for a benchmark, and play real matches: rated, with clocks, and with
an id on each command, as the page and the library do.
"""

import asyncio
import itertools
import random
import time
from collections.abc import Callable

import msgspec

from plyground_games import GAMES

_HANDSHAKE = (
    b"GET /ws HTTP/1.1\r\nHost: benchmark\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
_TEXT, _PING, _PONG = 1, 9, 10
_NUMBERS = itertools.count()


class Named(msgspec.Struct):
    name: str


class Heard(msgspec.Struct):
    type: str
    match: str = ""
    version: int = 0
    message: str = ""
    tournament: str = ""
    turn: int | None = None
    # A tournament has only their number.
    players: list[Named | None] | int = 0


_HEARD = msgspec.json.Decoder(Heard)


def scripts(count: int) -> list[tuple[int, ...]]:
    """Return whole matches of random moves that lean to the centre."""
    chance, found = random.Random(0), []
    for _ in range(count):
        position = GAMES["connect-four"].position()
        while legal := position.legal:
            position = position.play(chance.choices(legal, [1 / (1 + abs(move - 4)) for move in legal])[0])
        found.append(position.moves)
    return found


class Socket(asyncio.Protocol):
    def __init__(self) -> None:
        self.on_message: Callable[[Heard], None] = lambda heard: None
        self.opened = asyncio.get_running_loop().create_future()
        self._buffer = b""

    @classmethod
    async def to(cls, url: str, source: str = "127.0.0.1") -> "Socket":
        loop, port = asyncio.get_running_loop(), int(url.rpartition(":")[2])
        _, socket = await loop.create_connection(cls, "127.0.0.1", port, local_addr=(source, 0))
        await socket.opened
        return socket

    def connection_made(self, transport) -> None:
        self.transport = transport
        transport.write(_HANDSHAKE)

    def data_received(self, data: bytes) -> None:
        data, at = self._buffer + data, 0
        if not self.opened.done():
            at = data.index(b"\r\n\r\n") + 4
            self.opened.set_result(None)
        while len(data) - at >= 2:
            size, start = data[at + 1], at + 2
            if size == 126:
                size, start = int.from_bytes(data[start : start + 2]), start + 2
            if start + size > len(data):
                break
            if data[at] & 15 == _TEXT:
                self.on_message(_HEARD.decode(data[start : start + size]))
            elif data[at] & 15 == _PING:
                self.transport.write(frame(data[start : start + size], _PONG))
            at = start + size
        self._buffer = data[at:]

    def send(self, **fields: object) -> None:
        self.transport.write(frame(msgspec.json.encode(fields)))

    async def ask(self, answer: str, /, **fields: object) -> Heard:
        reply = asyncio.get_running_loop().create_future()

        def hear(heard: Heard) -> None:
            assert heard.type != "error", heard.message
            if heard.type == answer and not reply.done():
                reply.set_result(heard)

        self.on_message = hear
        self.send(**fields)
        return await reply


def frame(payload: bytes, opcode: int = _TEXT) -> bytes:
    size = bytes([0x80 | len(payload)]) if len(payload) < 126 else b"\xfe" + len(payload).to_bytes(2)
    return bytes([0x80 | opcode]) + size + bytes(4) + payload  # A mask of zeros changes nothing.


class Tally:
    def __init__(self) -> None:
        self.delays_ms: list[float] = []
        self.matches = 0
        self.errors: list[str] = []

    def percentile_ms(self, share: float) -> float:
        return sorted(self.delays_ms)[int(share * len(self.delays_ms))]


class Table:
    """Two who play match after match. A delay runs from when a move was due until the opponent has it."""

    def __init__(
        self, seats: list[Socket], tally: Tally, script: Callable[[], tuple[int, ...]], relayed: bool
    ):
        self.seats, self._tally, self._script, self._relayed = seats, tally, script, relayed
        self.match, self._moves, self._ply, self._due = "", (), 0, 0.0
        # Called when the next move can be made.
        self.on_ready: Callable[[Table], None] = lambda table: None
        for seat, socket in enumerate(seats):
            socket.on_message = lambda heard, seat=seat: self._hear(seat, heard)

    def begin(self) -> None:
        self._moves, self._ply = self._script(), 0
        if self._relayed:
            self.on_ready(self)
        else:
            self._send(0, type="create", game="connect-four", seat=1, clock={"initial_s": 3600})

    def move(self, due: float | None = None) -> None:
        self._due = due or time.perf_counter()
        version = (
            self._ply + 2 + self._relayed
        )  # A relay passes on the move, where a server sends the next state.
        self._send(self._ply % 2, type="move", match=self.match, version=version, move=self._moves[self._ply])

    def _send(self, seat: int, /, **fields: object) -> None:
        self.seats[seat].send(id=f"a-page-load-{next(_NUMBERS)}", **fields)

    def _hear(self, seat: int, heard: Heard) -> None:
        if heard.type == "error":
            self._tally.errors.append(heard.message)
        elif heard.version == 1 and seat == 0:
            self.match = heard.match
            self._send(1, type="join", match=heard.match)
        elif heard.match != self.match:
            return
        elif heard.version == 2 and seat == 0:
            self.on_ready(self)
        elif heard.version == self._ply + 3 and seat != self._ply % 2:
            self._tally.delays_ms.append(1000 * (time.perf_counter() - self._due))
            self._ply += 1
            if self._ply < len(self._moves):
                self.on_ready(self)
            else:
                self._tally.matches += 1
                self.begin()


async def guest(url: str, number: int) -> Socket:
    """Guests come from a hundred addresses on loopback, so that the default limits can stay."""
    socket = await Socket.to(url, f"127.0.1.{1 + number % 100}")
    await socket.ask("welcome", type="hello", protocol=1)
    socket.on_message = lambda heard: None
    return socket


async def guests(urls: list[str], count: int) -> list[Socket]:
    found = []
    for start in range(0, count, 200):
        numbers = range(start, min(count, start + 200))
        found += await asyncio.gather(*(guest(urls[number % len(urls)], number) for number in numbers))
    return found


def tables_of(sockets: list[Socket], tally: Tally, *, relayed: bool = False) -> list[Table]:
    script = itertools.cycle(scripts(5000)).__next__
    return [Table(sockets[at : at + 2], tally, script, relayed) for at in range(0, len(sockets) - 1, 2)]


def at_full_speed(tables: list[Table]) -> None:
    for table in tables:
        table.on_ready = Table.move
        table.begin()


async def at_a_pace(tables: list[Table], moves_a_second: int) -> None:
    """Move on a fixed schedule, until cancelled. A move that cannot be made on time counts as late."""
    ready: asyncio.Queue[Table] = asyncio.Queue()
    for number, table in enumerate(tables):
        table.on_ready = ready.put_nowait
        table.begin()
        if number % 20 == 0:
            await asyncio.sleep(0.01)
    while ready.qsize() < len(tables):
        await asyncio.sleep(0.05)
    started = time.perf_counter()
    for number in itertools.count():
        due = started + number / moves_a_second
        if due > time.perf_counter() + 0.001:
            await asyncio.sleep(due - time.perf_counter())
        (await ready.get()).move(min(due, time.perf_counter()))
