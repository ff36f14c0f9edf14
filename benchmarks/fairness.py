"""What one visitor's wishes cost the others: `python -m benchmarks.fairness [SCENARIO...]`.

Each scenario has a server of its own, with two workers and the default limits.
"""

import asyncio
import itertools
import json
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import uvloop

from benchmarks.load import fetched, server
from benchmarks.players import scripts
from benchmarks.servers import Served, served
from plyground_clients import Client, connect
from tests.daemons import PASSWORD, Mosquitto
from tests.large_ladder import store_ladder, touch_ladder
from tests.listener import listening
from tests.wire import Wire

GAME, PROBE_S = "connect-four", 40
LEVELS = ("beginner", "easy", "medium", "hard")


def summary(delays_s: list[float]) -> str:
    p99_s = sorted(delays_s)[int(0.99 * len(delays_s))]
    figures = {"p50": statistics.median(delays_s), "p99": p99_s, "worst": max(delays_s)}
    return (
        ", ".join(f"{name} {1000 * each:,.1f} ms" for name, each in figures.items()) + f", of {len(delays_s)}"
    )


async def timed(work: Awaitable[object]) -> float:
    started = time.perf_counter()
    await work
    return time.perf_counter() - started


async def repeat(seconds: float, work: Callable[[], Awaitable[object]]) -> list[float]:
    """Time a piece of work again and again, with short rests."""
    delays_s, until = [], time.perf_counter() + seconds
    while time.perf_counter() < until:
        delays_s.append(await timed(work()))
        await asyncio.sleep(0.05)
    return delays_s


async def play(client: Client, bot: str, until: float, waits_s: list[float], plies: list[int]) -> None:
    """Play a bot at random, and note how long each of its answers takes."""
    while time.perf_counter() < until:
        match, asked = await client.create(GAME, opponent=bot, seat=1), None
        async for state in match:
            if not match.my_turn:
                continue
            if asked:
                waits_s.append(time.perf_counter() - asked)
                plies.append(state.notes[-1].ply or 0)
            if time.perf_counter() > until:
                return
            await asyncio.sleep(0.1)
            asked = time.perf_counter()
            await match.move(random.choice(state.legal))


async def bots() -> None:
    """30 people play `alphabeta:time=5`, while four play the levels up to `hard`."""
    opponents = ["alphabeta:time=5"] * 30 + list(LEVELS)
    waits_s, plies = ({bot: [] for bot in opponents} for _ in range(2))

    async def person(bot: str) -> None:
        async with connect(running.url) as client:
            await play(client, bot, until, waits_s[bot], plies[bot])

    with server() as running:
        until = time.perf_counter() + PROBE_S
        await asyncio.gather(*map(person, opponents))
    for bot, waits in waits_s.items():
        print(f"{bot}: {summary(waits)}")
    print(f"the long searches reached ply {statistics.median(plies[opponents[0]]):g} at the median")


async def queries() -> None:
    """One player keeps eight trees waiting, and 20 ask for eight each and leave. Another wants little."""
    openings, numbers = iter(list(dict.fromkeys(line[:6] for line in scripts(5000)))), itertools.count()
    lines = (line for line in scripts(5000) if len(line) < 16)

    def tree() -> dict[str, object]:
        return {"algorithm": "minimax", "game": GAME, "moves": next(openings), "ply": 5}

    async def greedy(wire: Wire) -> None:
        while True:
            await answered(wire, "tree", **tree())

    async def report(when: str) -> None:
        codes = await repeat(5, lambda: answered(modest, "qr", text=f"code {next(numbers)}"))
        analyses = await repeat(10, lambda: answered(modest, "analyze", game=GAME, moves=next(lines)))
        print(f"{when}\n  a QR code: {summary(codes)}\n  an analysis: {summary(analyses)}")

    with server() as running:
        modest, busy = await visitor(running), await visitor(running)
        await report("alone")
        for _ in range(20):
            leaver = await visitor(running)
            for _ in range(8):
                await leaver.send("tree", **tree())
            await leaver.socket.close()
        await report("after 160 trees were left behind")
        tasks = [asyncio.create_task(greedy(await visitor(running, token=busy.token))) for _ in range(8)]
        await report("beside the eight trees")
        for task in tasks:
            task.cancel()


async def answered(wire: Wire, kind: str, /, **fields: object) -> None:
    reply = await wire.ask(kind, **fields)
    assert reply["type"] != "error", reply


async def visitor(running: Served, **hello: object) -> Wire:
    wire = await Wire.open(running.url)
    await wire.hello(**hello)
    return wire


@contextmanager
def serving_a_ladder(entrants: int, *options: object) -> Iterator[tuple[Served, Path]]:
    with tempfile.TemporaryDirectory() as folder:
        store_ladder(db := Path(folder, "ladder.db"), "course", entrants)
        with served("--db", db, *options) as running:
            yield running, db


async def viewers() -> None:
    """Two people watch a large ladder whose results keep changing, while another browses the history."""
    for entrants in (200, 500):
        with serving_a_ladder(entrants) as (running, db):

            async def browse(running: Served = running) -> None:
                await asyncio.to_thread(fetched, running, "/api/matches")

            async def view(running: Served = running, db: Path = db) -> None:
                await asyncio.to_thread(touch_ladder, db, "course")
                await asyncio.to_thread(fetched, running, "/api/ladder?name=course")

            alone = await repeat(5, browse)
            beside, *views = await asyncio.gather(repeat(20, browse), repeat(20, view), repeat(20, view))
        ratio = statistics.median(beside) / statistics.median(alone)
        print(f"{entrants} bots: the history takes {ratio:.1f} times as long: {summary(beside)}")
        print(f"  the ladder itself: {summary([*views[0], *views[1]])}")


async def crosstable() -> None:
    """A ladder of 500 bots is published through the Mosquitto configuration that we ship."""
    with Mosquitto(users=["plyground"]) as broker:
        address = broker.url.replace("//", f"//plyground:{quote(PASSWORD)}@")
        with serving_a_ladder(500, "--mqtt", address) as (running, _):
            async with (
                listening(broker, "plyground/#", "plyground") as listener,
                connect(running.url) as client,
            ):
                ladder = await listener.until("plyground/ladders/course", name="course")

                async def announce() -> None:
                    match = await client.create(GAME, public=True)
                    await listener.until(f"plyground/matches/{match.id}/state", status="waiting")

                delays_s = await repeat(5, announce)
    print(f"{len(ladder['standings'])} standings in {len(json.dumps(ladder)):,} bytes")
    print(f"a new match then reaches the broker in {summary(delays_s)}")


SCENARIOS = {each.__name__: each for each in (bots, queries, viewers, crosstable)}

if __name__ == "__main__":
    random.seed(0)
    for name in sys.argv[1:] or SCENARIOS:
        print(f"{name}: {SCENARIOS[name].__doc__}", flush=True)
        uvloop.run(SCENARIOS[name]())
