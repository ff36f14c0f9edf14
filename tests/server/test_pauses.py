"""Nobody is charged when the server's process is stopped, or when its clock or the database's is set."""

import asyncio
import os
import signal
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.daemons import Postgres
from tests.processes import ServerProcess
from tests.wire import PATIENCE_S, get, pair, play

HOUR_S = 3600


@pytest.fixture
def offset_file():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # PostgreSQL may run as another user.
        Path(folder, "offset").write_text("+0")
        yield Path(folder, "offset")


@pytest.fixture
def faketime(needed, offset_file):
    """The environment for a process whose time of day is off by the seconds in that file."""
    library = next(Path("/usr/lib").glob("*/faketime/libfaketime.so.1"), None)
    needed(library, "This needs libfaketime. On Debian or Ubuntu: sudo apt install faketime")
    return os.environ | {
        "LD_PRELOAD": str(library),
        "FAKETIME_TIMESTAMP_FILE": str(offset_file),
        "FAKETIME_NO_CACHE": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
    }


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


async def running_clocks(ann, bob, initial_s):
    return await play(await pair(ann, bob, clock={"initial_s": initial_s}), ann, bob, "44")


async def moved(player, state):
    """Move as a client does, which tries again when it is told to."""
    async with asyncio.timeout(PATIENCE_S):
        while (reply := await player.move(state, 5)).get("code") == "unavailable":
            await asyncio.sleep(0.05)
    return reply


async def test_a_stopped_process_charges_nobody(server_process, visit):
    ann, bob = await visit(server_process, name="ann"), await visit(server_process, name="bob")
    state = await running_clocks(ann, bob, initial_s=5)
    server_process.process.send_signal(signal.SIGSTOP)
    await asyncio.sleep(6)
    server_process.process.send_signal(signal.SIGCONT)
    for _ in range(5):
        _, shown = await get(f"{server_process.url}/api/matches/{state['match']}")
        assert min(shown["clock"]["remaining_ms"]) > 2000
    state = await moved(ann, state)
    assert (state["status"], state["moves"]) == ("playing", [4, 4, 5])
    assert min(state["clock"]["remaining_ms"]) > 2000


async def assert_that_steps_charge_nobody(set_time, ann, bob):
    for offset_s in (HOUR_S, -HOUR_S):
        started, state = time.monotonic(), await running_clocks(ann, bob, initial_s=600)
        set_time(offset_s)
        state = await moved(bob, await moved(ann, state))
        least_ms = 600_000 - 1000 * (time.monotonic() - started) - 500
        assert state["status"] == "playing"
        assert all(least_ms < left_ms <= 600_500 for left_ms in state["clock"]["remaining_ms"])
        for later in (await pair(ann, bob), await pair(bob, ann)):
            assert later["created_ms"] / 1000 == pytest.approx(time.time() + offset_s, abs=PATIENCE_S)


async def test_a_step_of_the_time_on_sqlite(ann, bob, monkeypatch):
    def set_time(offset_s):
        monkeypatch.setattr(time, "time_ns", lambda: round(1e9 * (time.time() + offset_s)))

    await assert_that_steps_charge_nobody(set_time, ann, bob)


@pytest.mark.parametrize("count", [1, 2])
async def test_a_step_of_the_time_of_postgresql(faketime, offset_file, stack, visit, program, broker, count):
    def set_time(offset_s):
        offset_file.with_name("new").write_text(f"{offset_s:+}")
        offset_file.with_name("new").replace(offset_file)

    program("initdb", "postgresql")
    db = stack.enter_context(Postgres(env=faketime)).new_database()
    nodes = [ServerProcess("--db", db, "--mqtt", broker.url).start() for _ in range(count)]
    for node in nodes:
        stack.callback(node.kill)
    await assert_that_steps_charge_nobody(set_time, await visit(nodes[0]), await visit(nodes[-1]))
