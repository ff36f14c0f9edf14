"""Tournaments on real servers that are killed again and again."""

import asyncio
import random
from collections import Counter
from contextlib import AsyncExitStack, ExitStack
from functools import partial

from plyground_clients import connect
from tests.processes import ServerProcess
from tests.relay import Relay
from tests.server.test_node_faults import insisting, play_out
from tests.wire import get

PLAYERS, KILLS = 9, 4


async def take_part(tournament, seed, on_match):
    async for match in tournament.matches():
        await play_out(match, random.Random(seed))
        on_match()


async def hold(url, nodes, format):
    """Return the last state. A node is killed after each few matches, at a moment that varies."""
    chance, progress = random.Random(0), asyncio.Semaphore(0)
    async with AsyncExitStack() as stack:
        host, *players = [await stack.enter_async_context(connect(url)) for _ in range(1 + PLAYERS)]
        event = await host.create_tournament("tic-tac-toe", format, rounds=5, pause_s=0, no_show_s=600)
        joined = [await insisting(partial(each.join_tournament, event.id)) for each in players]
        await event.add_bot("random")
        await event.start()
        async with asyncio.timeout(240), asyncio.TaskGroup() as group:
            for seed, each in enumerate(joined):
                group.create_task(take_part(each, seed, progress.release))
            for kill in range(KILLS):
                for _ in range(7):
                    await progress.acquire()
                await asyncio.sleep(chance.random() / 20)
                await nodes[kill % len(nodes)].restart()
    return (await get(f"{nodes[0].url}/api/tournament?id={event.id}"))[1]


async def check(url, state):
    _, stored = await get(f"{url}/api/matches?tournament={state['tournament']}&limit=100")
    results = {each["match"]: each["result"]["winner"] for each in stored["matches"]}
    played = [
        (index, leg)
        for each in state["pairings"]
        for index, leg in enumerate(each["matches"])
        if leg["match"]
    ]
    assert sorted(leg["match"] for _, leg in played) == sorted(results)
    for index, leg in played:
        assert leg["points"][index % 2] == {1: 1, 2: 0, None: 0.5}[results[leg["match"]]]
    seats = Counter((each["round"], name) for each in state["pairings"] for name in each["players"] if name)
    assert (state["status"], set(seats.values())) == ("over", {1})


async def test_a_knockout_survives_sigkill(server_process):
    state = await hold(server_process.url, [server_process], "knockout")
    await check(server_process.url, state)
    assert sum(bool(each["players"][1]) for each in state["pairings"]) == PLAYERS


async def test_across_two_nodes_no_round_is_paired_twice(postgres, broker):
    options = "--db", postgres.new_database(), "--mqtt", broker.url
    with ExitStack() as stack:
        nodes = [await asyncio.to_thread(ServerProcess(*options).start) for _ in range(2)]
        for node in nodes:
            stack.callback(node.kill)
        async with Relay(*(node.url for node in nodes)) as balancer:
            state = await hold(balancer.url, nodes, "swiss")
        await check(nodes[1].url, state)
    assert len({frozenset(each["players"]) for each in state["pairings"]}) == len(state["pairings"]) == 25
