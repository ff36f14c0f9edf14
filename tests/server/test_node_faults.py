"""Hundreds of matches across two real nodes, while a node, the broker and the database's connections die."""

import asyncio
import random
from collections import Counter, defaultdict
from contextlib import ExitStack, closing, suppress
from itertools import accumulate, count

import msgspec
import pytest
from websockets.asyncio.client import ClientConnection

from plyground_clients import Refused, TimeControl, connect
from plyground_server.match.events import Event, apply
from plyground_server.match.view import state_of
from plyground_server.protocol import Filter, Reply, State
from plyground_server.store import history, schema
from plyground_server.store.access.database import Database
from tests.processes import ServerProcess
from tests.relay import Relay
from tests.wire import PATIENCE_S, fetch, get

SEED, TABLES, MATCHES_EACH, LADDER_PAIRS = 8, 20, 12, 10


async def insisting(command):
    async with asyncio.timeout(PATIENCE_S):
        while True:
            try:
                return await command()
            except Refused as refusal:
                if refusal.code != "unavailable":
                    raise
                await asyncio.sleep(0.05)


async def until(condition, within_s=PATIENCE_S):
    """Like `eventually`, for a condition that asks a server."""
    async with asyncio.timeout(within_s):
        while not await condition():
            await asyncio.sleep(0.1)


async def play_out(match, chance):
    async for state in match:
        while match.my_turn and match.state is state:
            with suppress(Refused):
                await (match.resign() if chance.random() < 0.03 else match.move(chance.choice(state.legal)))


async def table(url, number, on_match):
    """Two people who play each other, and every third time a bot, whose one rating all tables fight over."""
    chance = random.Random(SEED + number)
    async with connect(url) as one, connect(url) as two:
        on_match()
        for round_number in range(MATCHES_EACH):
            terms = {"clock": TimeControl(600)} if round_number % 3 else {"opponent": "random"}
            seats = [await insisting(lambda terms=terms: one.create("tic-tac-toe", **terms))]
            if "clock" in terms:
                seats.append(await insisting(lambda match=seats[0]: two.join(match.id)))
            await asyncio.gather(*(play_out(match, chance) for match in seats))
            on_match()


async def sabotage(nodes, broker, postgres, progress, killed):
    async def all_miss_the_broker():
        pages = [await fetch(f"{node.url}/metrics") for node in nodes if node.process.poll() is None]
        return all(b"\nplyground_broker_up 0" in body for _, _, body in pages)

    async def restart_the_broker():
        broker.stop()
        await until(all_miss_the_broker)
        await asyncio.to_thread(broker.start)

    async def kill_the_first_node():
        nodes[0].kill()
        killed.set()

    async def drop_connections():
        await asyncio.to_thread(postgres.drop_connections)

    faults = [restart_the_broker, *[drop_connections] * 6]
    random.Random(SEED).shuffle(faults)
    faults.insert(5, kill_the_first_node)
    for fault in faults:
        for _ in range(TABLES + 6):
            await progress.acquire()
        await fault()


@pytest.fixture
def seen(monkeypatch):
    """Every state that reaches any client's socket."""
    states, receive = [], ClientConnection.recv

    async def overhear(socket, **options):
        frame = await receive(socket, **options)
        if isinstance(message := msgspec.json.decode(frame, type=Reply), State):
            states.append(message)
        return frame

    monkeypatch.setattr(ClientConnection, "recv", overhear)
    return states


async def test_nothing_that_anyone_saw_is_lost_and_nothing_is_done_twice(postgres, broker, seen, tmp_path):
    db, progress, killed = postgres.new_database(), asyncio.Semaphore(0), asyncio.Event()
    (tmp_path / "cup.toml").write_text(f'game = "tic-tac-toe"\npairs = {LADDER_PAIRS}\nbots = ["random"]')
    options = "--db", db, "--mqtt", broker.url, "--ladder", tmp_path / "cup.toml"
    with ExitStack() as stack:
        nodes = [await asyncio.to_thread(ServerProcess(*options).start) for _ in range(2)]
        for node in nodes:
            stack.callback(node.kill)
        async with Relay(*(node.url for node in nodes)) as balancer, asyncio.TaskGroup() as group:
            group.create_task(sabotage(nodes, broker, postgres, progress, killed))
            group.create_task(ladder_bot(balancer.url, nodes[1].url, killed))
            for number in range(TABLES):
                group.create_task(table(balancer.url, number, progress.release))
    with closing(Database(db)) as database, database.reader.connect() as connection:
        check(connection, seen)


async def ladder_bot(url, survivor_url, killed):
    """It holds up the standing ladder halfway, until the node that keeps that has been killed."""
    chance = random.Random(SEED)
    async with connect(url, name="rex", bot=True, remember=False) as rex:

        async def play():
            for played in count(1):
                while not rex.matches:
                    await asyncio.sleep(0.01)
                match = rex.matches[0]
                if played == LADDER_PAIRS:
                    await killed.wait()
                await play_out(match, chance)

        async def ladder_is_complete():
            return (await get(f"{survivor_url}/api/ladder?name=cup"))[1].get("matches") == 2 * LADDER_PAIRS

        playing = asyncio.create_task(play())
        await killed.wait()
        await until(ladder_is_complete, within_s=4 * PATIENCE_S)
        playing.cancel()


def check(connection, seen):
    logs = defaultdict(list)
    for serial, _, at_ms, body, *_ in connection.execute(schema.events.select().order_by("match", "version")):
        logs[serial].append((msgspec.json.decode(body, type=Event), at_ms))
    stored = {match.id: match for match in history.every(connection, Filter(), oldest_first=True)}
    versions = {}
    for match in stored.values():
        (created, at_ms), *rest = logs[match.serial]
        steps = list(
            accumulate(rest, lambda was, step: apply(was, *step), initial=created.begin(match.id, at_ms))
        )
        assert [step.finished for step in steps].count(True) == 1
        assert (steps[-1].position, steps[-1].result) == (match.position, match.result)
        versions[match.id] = [state_of(step, 0) for step in steps]
    assert len(seen) > 5 * TABLES * MATCHES_EACH
    for state in seen:
        true = versions[state.match][state.version - 1]
        assert (state.status, state.moves, state.result) == (true.status, true.moves, true.result)

    rated = [match for match in stored.values() if match.rated]
    at_tables = [match for match in stored.values() if not match.terms.ladder]
    assert len(at_tables) == TABLES * MATCHES_EACH
    assert rated == [match for match in at_tables if len(match.position.moves) >= 2]
    assert sum(bool(match.terms.ladder and match.result) for match in stored.values()) == 2 * LADDER_PAIRS
    played, gained = Counter(), Counter()
    for match in rated:
        for player, rating in zip(match.players, match.ratings, strict=True):
            played[getattr(player, "id", None)] += 1
            gained[getattr(player, "id", None)] += rating.change
    for row in connection.execute(schema.ratings.select()):
        assert (row.wins + row.draws + row.losses, round(row.rating) - 1500) == (
            played[row.player],
            gained[row.player],
        )
