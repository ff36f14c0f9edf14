"""Tournaments and accounts, from the command line."""

import asyncio
import io

import pytest

from tests.processes import plyground_async
from tests.server.test_node_faults import until
from tests.wire import get


@pytest.fixture
async def server(start_server):
    return await start_server(workers=1)


async def test_a_person_a_connected_bot_and_a_built_in_one_play_a_round_robin(server, ask_cli):
    options = "--format", "round-robin", "--pause", 0, "--matches", 1, "--server", server.url
    link = (await ask_cli("tournament", "create", "tic-tac-toe", "Friday", *options)).out.strip()
    assert (await ask_cli("tournament", "add", link, "perfect")).code == 0
    assert "needs two players" in (await ask_cli("tournament", "start", link)).err

    async def all_have_joined():
        return (await get(link.replace("/tournament", "/api/tournament")))[1]["players"] == 3

    squares = "\n".join("123456789" * 20)
    async with asyncio.TaskGroup() as group:
        person = group.create_task(
            plyground_async("tournament", "join", link, "--name", "ann", stdin=squares)
        )
        bot = group.create_task(plyground_async("bot", "random", "--name", "rex", "--tournament", link))
        await until(all_have_joined)
        assert (await ask_cli("tournament", "start", link)).code == 0
    assert (person.result().code, bot.result().code) == (0, 0)
    (state,) = (await ask_cli("tournament", "show", link, "--json")).objects
    assert (state["status"], sum(each["points"] for each in state["standings"])) == ("over", 3 + 3)
    assert "Friday" in person.result().out


async def test_a_password_carries_a_name_to_another_computer(server, ask_cli, monkeypatch, tmp_path):
    async def typing(text, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(text))
        return await ask_cli(*arguments, "--server", server.url)

    await typing("", "name", "ann")
    assert "no password" in (await typing("", "logout")).err
    assert (await typing("correct horse\n", "password")).code == 0
    monkeypatch.setenv("PLYGROUND_HOME", str(tmp_path / "another"))
    assert "not the password" in (await typing("wrong\n", "login", "--name", "ann")).err
    assert "you now play as ann" in (await typing("correct horse\n", "login", "--name", "ann")).out
    assert len((await typing("", "devices")).out.splitlines()) == 2
    assert (await typing("", "logout")).code == 0
    assert (await typing("", "devices")).code != 0
