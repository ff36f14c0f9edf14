"""The server under load, every move committed: `python -m benchmarks.load [SCENARIO...]`.

Each scenario has a server of its own, on a SQLite file, with the default limits.
"""

import asyncio
import gc
import re
import resource
import sqlite3
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import msgspec
import uvloop

from benchmarks import history, players
from benchmarks.players import Socket, Tally
from benchmarks.servers import Served, listening, served
from plyground_server.training.mining import INTERVAL_S

WARM_UP_S = 3


@contextmanager
def server(*options: object) -> Iterator[Served]:
    with (
        tempfile.TemporaryDirectory() as folder,
        served("--db", Path(folder) / "load.db", *options) as running,
    ):
        yield running


@asynccontextmanager
async def crowd(urls: list[str], count: int) -> AsyncIterator[list[Socket]]:
    sockets = await players.guests(urls, count)
    try:
        yield sockets
    finally:
        await leave(sockets)


async def leave(sockets: list[Socket]) -> None:
    for socket in sockets:
        socket.transport.abort()
    await asyncio.sleep(0.1)


def cpu_s(*servers: Served) -> float:
    return sum(sum(each.process.cpu_times()[:2]) for each in servers)


def mib(running: Served) -> float:
    return running.process.memory_info().rss / 2**20


def fetched(running: Served, path: str) -> str:
    with build_opener(ProxyHandler({})).open(running.url + path) as answer:
        return answer.read().decode()


async def observe(tally: Tally, seconds: float, *servers: Served) -> tuple[float, float]:
    """Return the moves a second, and the servers' CPU microseconds a move."""
    await asyncio.sleep(WARM_UP_S)
    tally.delays_ms.clear()
    started, used_s = time.perf_counter(), cpu_s(*servers)
    await asyncio.sleep(seconds)
    assert not tally.errors, tally.errors[:3]
    moves = len(tally.delays_ms)
    return moves / (time.perf_counter() - started), 1e6 * (cpu_s(*servers) - used_s) / moves


async def paced(sockets: list[Socket], rate: int, seconds: float, *servers: Served) -> str:
    tally = Tally()
    playing = asyncio.create_task(players.at_a_pace(players.tables_of(sockets, tally), rate))
    while not tally.delays_ms:
        await asyncio.sleep(0.1)
    moves, cpu_us = await observe(tally, seconds, *servers)
    playing.cancel()
    delays = f"p50 {tally.percentile_ms(0.5):.1f} ms, p99 {tally.percentile_ms(0.99):.1f} ms"
    return (
        f"{moves:,.0f} moves a second, {delays}, worst {max(tally.delays_ms):.0f} ms, {cpu_us:.0f} us a move"
    )


async def full_speed(urls: list[str], *servers: Served) -> tuple[float, float]:
    async with crowd(urls, 400) as sockets:
        players.at_full_speed(players.tables_of(sockets, tally := Tally()))
        return await observe(tally, 10, *servers)


async def cpu() -> None:
    """200 matches at full speed, in turns with the relay."""
    for _ in range(3):
        with listening(sys.executable, "-m", "benchmarks.relay") as relay:
            sockets = [await Socket.to(relay.url) for _ in range(400)]
            players.at_full_speed(players.tables_of(sockets, tally := Tally(), relayed=True))
            _, bare_us = await observe(tally, 10, relay)
            await leave(sockets)
        with server() as running:
            moves, used_us = await full_speed([running.url], running)
        print(f"{moves:,.0f} a second, {used_us:.0f} us each: {used_us / bare_us:.2f} times {bare_us:.0f}")


async def sockets() -> None:
    """10,000 sockets in 5,000 matches, and 2,000 moves a second."""
    with server() as running:
        empty_mib = mib(running)
        async with crowd([running.url], 10_000) as everyone:
            print(await paced(everyone, 2000, 90, running))
            print(f"{1024 * (mib(running) - empty_mib) / len(everyone):.1f} KiB a socket, matches included")


async def searching() -> None:
    """200 matches at 500 moves a second, while every worker searches deeply."""
    with server() as running:
        async with crowd([running.url], 440) as everyone:
            for socket in everyone[400:]:
                await socket.ask(
                    "state", type="create", game="connect-four", opponent="minimax:ply=40", seat=2
                )
            print(await paced(everyone[:400], 500, 20, running))


async def watched() -> None:
    """The same matches, beside one with 1,000 watchers and 10 moves a second."""
    with server() as running:
        async with crowd([running.url], 1402) as everyone:
            star = asyncio.create_task(_be_watched(everyone[400:402], everyone[402:], tally := Tally()))
            print(await paced(everyone[:400], 500, 20, running))
            star.cancel()
            print(f"the watched match itself: p99 {tally.percentile_ms(0.99):.1f} ms")


async def _be_watched(seats: list[Socket], watchers: list[Socket], tally: Tally) -> None:
    (table,), ready, watching = players.tables_of(seats, tally), asyncio.Queue(), ""
    table.on_ready = ready.put_nowait
    table.begin()
    while await ready.get():
        if watching != (watching := table.match):
            for start in range(
                0, len(watchers), 100
            ):  # People follow a rematch within a second, not at one instant.
                await asyncio.gather(
                    *(
                        each.ask("state", type="watch", match=watching)
                        for each in watchers[start : start + 100]
                    )
                )
        await asyncio.sleep(0.1)
        table.move()


async def flooded() -> None:
    """The same matches, beside 20 clients that flood, 20 that never read and 500 that never say hello."""
    with server() as running:
        async with crowd([running.url], 440) as everyone:
            silent = [await Socket.to(running.url) for _ in range(500)]
            for socket in everyone[400:]:
                socket.data_received = lambda data: None
            for socket in everyone[420:]:
                socket.transport.pause_reading()
            flood = asyncio.create_task(_flood(everyone[400:]))
            print(await paced(everyone[:400], 500, 20, running))
            flood.cancel()
            await leave(silent)


async def _flood(sockets: list[Socket]) -> None:
    kinds = [b'{"type":"ping"}', b'{"type":"lobby"}', b'{"type":"watch","match":"x"}', b"not even JSON"]
    while True:
        for number, socket in enumerate(sockets):
            if not socket.transport.is_closing() and not socket.transport.get_write_buffer_size():
                socket.transport.write(players.frame(kinds[number % len(kinds)]) * 1000)
        await asyncio.sleep(0.05)


async def mining() -> None:
    """20 matches at 50 moves a second, before and while 5,000 stored ones are searched for puzzles."""
    with tempfile.TemporaryDirectory() as folder:
        db, file = Path(folder, "load.db"), Path(folder, "stored.jsonl")
        file.write_bytes(msgspec.json.Encoder().encode_lines(map(history.made_up, range(5000))))
        history.run("import", file, "--db", db)
        with served("--db", db) as running, closing(sqlite3.connect(db)) as stored:
            for label, rest_s in (("before", 20), ("while", 0)):
                async with crowd([running.url], 40) as everyone:
                    figures = await paced(everyone, 50, INTERVAL_S - 20, running)
                (count,) = stored.execute("SELECT count(*) FROM puzzles").fetchone()
                print(f"{label}: {figures}; {count:,} puzzles")
                await asyncio.sleep(rest_s)


async def leaks() -> None:
    """50,000 matches, with new players for each 2,500."""
    with server() as running:
        for played in range(0, 50_001, 2500):
            if played in (0, 2500, 10_000, 25_000, 50_000):
                await asyncio.sleep(12)
                metrics = fetched(running, "/metrics")
                tasks, live = (
                    re.search(f"^plyground_{name} (\\d+)", metrics, re.M)[1]
                    for name in ("tasks", 'matches{status="playing"}')
                )
                print(
                    f"after {played:>6,} matches: {mib(running):.1f} MiB, {tasks} tasks, {live} live matches"
                )
            if played < 50_000:
                await _play_out(running, 2500)


async def _play_out(running: Served, matches: int) -> None:
    async with crowd([running.url], 400) as everyone:
        tables, begun = players.tables_of(everyone, tally := Tally()), iter(range(matches))
        for table in tables:
            table.begin = lambda begin=table.begin: next(begun, None) is not None and begin()
        players.at_full_speed(tables)
        while tally.matches < matches:
            assert not tally.errors, tally.errors[:3]
            await asyncio.sleep(0.1)


SCENARIOS = {each.__name__: each for each in (cpu, sockets, searching, watched, flooded, mining, leaks)}


def prepare() -> None:
    gc.disable()  # A pause of ours would be taken for the server's.
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 30_000), most))


if __name__ == "__main__":
    prepare()
    for name in sys.argv[1:] or SCENARIOS:
        print(f"{name}: {SCENARIOS[name].__doc__}", flush=True)
        uvloop.run(SCENARIOS[name]())
