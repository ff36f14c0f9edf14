import asyncio
import os
import pickle
import time
from functools import partial
from itertools import product

import psutil
import pytest

from plyground_games import GAMES
from plyground_games.formats.text import LineError
from plyground_server.store.access.backend import UnusableDatabase
from plyground_server.store.access.gateway import Conflict
from plyground_server.workers import pool as pool_module
from plyground_server.workers.pool import WorkerPool
from plyground_server.workers.queue import Kind
from plyground_server.workers.worker import WorkerLost
from tests.processes import LentWorker, workers_of
from tests.wire import eventually


@pytest.fixture(autouse=True)
def lent_workers():
    LentWorker.dismiss_all()


@pytest.fixture
def pool():
    with WorkerPool(1, patience_s=600) as pool:
        yield pool


async def test_a_jobs_exception_comes_back_and_the_worker_stays(pool):
    pid = await pool.run(Kind.ANALYSIS, "ann", os.getpid, 1)
    with pytest.raises(ValueError, match="seven"):
        await pool.run(Kind.ANALYSIS, "ann", partial(int, "seven"), 1)
    assert await pool.run(Kind.ANALYSIS, "ann", os.getpid, 1) == pid != os.getpid()


async def test_a_stuck_worker_is_killed_and_its_job_given_up_in_the_end(pool, monkeypatch):
    monkeypatch.setattr(pool_module, "GRACE_S", 0)
    monkeypatch.setattr(pool_module, "ATTEMPTS", 2)
    pid = await pool.run(Kind.ANALYSIS, "ann", os.getpid, 30)
    with pytest.raises(WorkerLost):
        await pool.run(Kind.ANALYSIS, "ann", partial(time.sleep, 600), 0.01)
    assert not psutil.pid_exists(pid)
    assert await pool.run(Kind.ANALYSIS, "ann", partial(abs, -1), 30) == 1


async def test_a_job_cancelled_while_it_waits_never_runs(pool, tmp_path):
    first = asyncio.create_task(pool.run(Kind.ANALYSIS, "ann", os.getpid, 30))  # The worker has to start.
    second = asyncio.create_task(pool.run(Kind.ANALYSIS, "ann", (tmp_path / "ran").touch, 30))
    await asyncio.sleep(0)
    second.cancel()
    assert await first == await pool.run(Kind.ANALYSIS, "ann", os.getpid, 30)
    assert not (tmp_path / "ran").exists()


async def test_a_bot_plays_a_whole_match_and_is_recorded_with_its_spec(start_server, visit):
    ann = await visit(await start_server(workers=1))
    state = await ann.ask("create", game="connect-four", opponent="alphabeta:seed=1,ply=4", seat=1)
    assert (
        state["players"][1].items()
        >= {"name": "alphabeta:ply=4,seed=1", "bot": "alphabeta:ply=4,seed=1"}.items()
    )
    while state["status"] == "playing":
        state = await (ann.move(state, state["legal"][0]) if state["turn"] == 1 else ann.next())
    assert state["result"] == {"winner": 2, "reason": "line"}
    assert [note.get("ply") for note in state["notes"][:2]] == [None, 4]


async def test_a_capped_bot_says_how_deep_it_got(start_server, visit):
    ann = await visit(await start_server(workers=1, max_think_s=0.05))
    await ann.ask("create", game="connect-four", opponent="minimax:ply=40", seat=2)
    (note,) = (await ann.until(turn=2))["notes"]
    assert note["capped"]
    assert 1 <= note["ply"] < 40


@pytest.mark.parametrize("slow_bot", ["minimax:ply=40", "minimax:ply=40,textbook=true"])
async def test_levels_up_to_hard_do_not_wait_for_long_searches(start_server, visit, slow_bot):
    server = await start_server(workers=1, max_think_s=600)
    hog, ann = await visit(server), await visit(server)
    slow = [await hog.ask("create", game="connect-four", opponent=slow_bot, seat=2) for _ in range(2)]
    for game, level in product(GAMES, ["beginner", "easy", "medium", "hard"]):
        state = await ann.ask("create", game=game, opponent=level, seat=2)
        assert len((await ann.until(match=state["match"], turn=2))["moves"]) == 1
    assert [(await hog.look(state))["moves"] for state in slow] == [[]] * 2


async def test_long_searches_share_the_time_and_say_how_deep_they_got(start_server, visit):
    server = await start_server(workers=1, max_think_s=2)
    people = [await visit(server) for _ in range(8)]
    for each in people:
        await each.ask("create", game="connect-four", opponent="minimax:time=2", seat=2)
    notes = [(await each.until(turn=2))["notes"][0] for each in people]
    assert all(note["capped"] and note["ply"] >= 1 for note in notes)
    assert sum(note["ms"] for note in notes) < 8000  # Each on its own would have thought for 2,000.


async def test_a_search_stops_when_its_match_has_ended(start_server, visit):
    ann = await visit(await start_server(workers=1, max_think_s=600))
    (worker,) = workers_of(os.getpid())
    idle_s = worker.cpu_times().user
    state = await ann.ask("create", game="connect-four", opponent="minimax:time=600", seat=2)
    await eventually(lambda: worker.cpu_times().user > idle_s + 0.05)
    await ann.ask("resign", match=state["match"])
    assert (await ann.ask("analyze", game="tic-tac-toe"))["type"] == "analysis"
    assert workers_of(os.getpid()) == [worker]


async def test_a_bot_still_moves_when_its_worker_dies_mid_search(start_server, visit):
    ann = await visit(await start_server(workers=1))
    (worker,) = workers_of(os.getpid())
    idle_s = worker.cpu_times().user
    await ann.ask("create", game="connect-four", opponent="minimax:time=1", seat=2)
    await eventually(lambda: worker.cpu_times().user > idle_s + 0.05)
    worker.kill()
    assert len((await ann.until(turn=2))["moves"]) == 1
    assert worker not in workers_of(os.getpid())


async def test_an_answer_that_comes_after_the_match_is_dropped(start_server, visit):
    ann = await visit(await start_server(workers=1))
    state = await ann.ask("create", game="connect-four", opponent="minimax:time=0.5", seat=2)
    await ann.ask("resign", match=state["match"])
    await ann.ask("create", game="connect-four", opponent="random", seat=2)
    await ann.until(turn=2)
    assert (await ann.look(state))["moves"] == []


@pytest.mark.parametrize("error", [UnusableDatabase("a.db", "it is locked"), LineError(3, "No."), Conflict()])
def test_our_errors_arrive_whole_from_a_worker(error):
    arrived = pickle.loads(pickle.dumps(error))
    assert (type(arrived), str(arrived), vars(arrived)) == (type(error), str(error), vars(error))
