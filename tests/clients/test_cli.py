import json
import socket
import subprocess
import sys

import pytest

from plyground_clients.cli import run
from tests.processes import plyground, plyground_async
from tests.wire import get, pair, play


def test_help_loads_nothing_heavy():
    script = "import sys; from plyground_clients.cli import run; run(['--help']); print(*sys.modules)"
    words = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "serve" in words
    assert not {"numba", "numpy", "scipy", "sqlalchemy", "alembic", "rich.console"} & set(words)


def test_move_answers_in_the_contracts_json(capsys):
    assert run(["move", "connect-four", "121212", "--bot", "alphabeta:ply=4", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert list(answer) == ["moves", "move", "score", "exact", "ply", "nodes", "seconds"]
    assert (answer["moves"], answer["move"], answer["score"], answer["exact"]) == ("121212", 1, 18, True)


def test_a_batch_names_a_bad_line_and_answers_the_rest():
    lines = "\ufeff44 a remark" + "!" * 10_000 + "\r\n\n48\nstart"
    result = plyground("move", "connect-four", "-", "--bot", "random", "--json", stdin=lines)
    assert [json.loads(line)["moves"] for line in result.stdout.splitlines()] == ["44", "start"]
    assert result.returncode == 2
    assert result.stderr.startswith("plyground: Line 3: Ply 2 (8)")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("move chess start", "no game 'chess'"),
        ("move connect-four 48", "Ply 2"),
        ("move connect-four 1212121", "already over"),
        ("move connect-four start --bot hal", "no bot 'hal'"),
        ("move connect-four", "MOVES"),
        ("move connect-four \udcff", "not valid text"),
        ("fly", "fly"),
        ("serve --port 99999", "--port"),
        ("serve --max-think nan", "--max-think"),
        ("play connect-four --seat 3", "--seat"),
        ("watch abc --server ftp://x", "not a server's address"),
        ("history", "no match has been stored"),
        ("history --db a --server b", "not both"),
    ],
    ids=ascii,
)
def test_bad_input_is_one_line_and_exit_two(capsys, command, message):
    assert run(command.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err


@pytest.mark.parametrize("command", [["play", "tic-tac-toe"], ["history"]])
def test_an_absent_server_is_one_line_and_exit_one(capsys, command):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert run([*command, "--server", f"127.0.0.1:{unused.getsockname()[1]}"]) == 1
    assert "nothing listens there" in capsys.readouterr().err


async def test_a_piped_match_asks_again_after_a_typo_and_can_be_resumed(start_server):
    server = await start_server(workers=1)
    remote = ("--server", server.url)
    first = await plyground_async(
        "play", "tic-tac-toe", "--vs", "minimax", "--seat", 1, *remote, stdin="x\n0\n1\n1\n"
    )
    assert "'x' is not a move" in first.stdout
    assert "A move is a square from 1 to 9." in first.stdout
    assert "Square 1 is taken." in first.stdout
    assert "  | X  2  3 |\n  | 4 (O) 6 |" in first.stdout
    assert "\x1b" not in first.stdout

    resume = first.stdout.split("Resume it with:\n  plyground ")[1].split()
    second = await plyground_async(*resume, stdin="2\n4\n")
    assert "minimax wins with a line." in second.stdout
    assert (second.returncode, second.stderr) == (0, "")


async def test_a_friend_joins_from_the_terminal_and_resigns(server, ann):
    invitation = await ann.ask("create", game="connect-four", seat=2)
    command = ("join", invitation["match"], "--server", server.url, "--name", "[red]bob")
    assert "ann wins as [red]bob resigned." in (await plyground_async(*command, stdin="resign\n")).stdout


@pytest.mark.parametrize("remote", [False, True])
async def test_history_and_replay_read_the_database_or_a_server(ask_cli, server, ann, bob, remote):
    state = await play(await pair(ann, bob), ann, bob, "1212121")
    await pair(ann, bob)
    where = ["--server", server.url] if remote else []
    _, _, row = (await ask_cli("history", *where)).out.splitlines()
    assert row.split()[0] == state["match"]
    assert row.split()[3:] == ["connect-four", "ann", "bob", "7", "1-0", "(line)"]

    replay = (await ask_cli("replay", *where)).out
    assert replay.count("+---") == 8
    assert replay.count("[X]") == 4
    assert replay.endswith("ann wins with a line.\n")

    as_json = await ask_cli("replay", state["match"], "--json", *where)
    assert json.loads(as_json.out) == (await get(f"{server.url}/api/matches/{state['match']}"))[1]
    missing = await ask_cli("replay", "nothing", *where)
    assert (missing.code, missing.err) == (2, "plyground: There is no match 'nothing'.\n")
