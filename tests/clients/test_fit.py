import random

from plyground_ai.human.model import read_model
from plyground_clients.cli import run
from tests.processes import ServerProcess
from tests.wire import get


async def play_rightmost(wire, bot):
    state = await wire.ask("create", game="connect-four", opponent=bot, seat=1)
    while state["status"] == "playing":
        state = await (wire.move(state, state["legal"][-1]) if state["turn"] == 1 else wire.next())
    return state


async def test_an_operator_fits_their_own_players_and_serves_the_model(
    ask_cli, start_server, visit, tmp_path
):
    ann, out = await visit(await start_server(workers=1)), tmp_path / "ours.json"
    first = await play_rightmost(ann, "random:seed=0")
    few = await ask_cli("fit", "connect-four", "--out", out)
    assert (few.code, out.exists()) == (2, False)
    assert f"there are {(len(first['moves']) + 1) // 2}." in few.err, "Only the person's moves count."

    for seed in range(90):
        await play_rightmost(ann, f"random:seed={seed}")
    assert "all: fitted to" in (await ask_cli("fit", "connect-four", "--out", out)).out

    second = ServerProcess("--model", out, "--db", tmp_path / "second.db").start()
    try:
        bob = await visit(second)
        await bob.ask("create", game="connect-four", opponent="human:seed=1", seat=2)
        assert (await bob.until(turn=2))["moves"] == [7]
    finally:
        second.kill()


def test_fit_reads_a_csv_and_never_writes_over_it(tmp_path, capsys):
    rng, table = random.Random(0), tmp_path / "club.csv"
    table.write_text("moves\n" + "".join("".join(rng.sample("123456789", 4)) + "\n" for _ in range(150)))
    assert run(["fit", "tic-tac-toe", str(table), "--out", str(table)]) == 2
    assert run(["fit", "tic-tac-toe", str(table), "--out", str(tmp_path / "club.json")]) == 0
    assert read_model(tmp_path / "club.json").level_model("all").fitted_moves == 600
    assert run(["fit", "connect-four", str(table)]) == 2
    assert "club.csv: Line " in capsys.readouterr().err


async def test_gambles_are_stored_but_shown_only_once_the_match_is_over(ask_cli, start_server, visit):
    server = await start_server(workers=1)
    ann = await visit(server)
    await ann.ask("create", game="connect-four", opponent="alphabeta:gamble=1,ply=3", seat=2)
    state = await ann.until(turn=2)
    _, page = await get(server.url + "/api/matches")
    for shown in (state, page["matches"][0]):
        assert shown["notes"][0].keys() == {"ms", "ply"}
    assert (await ann.ask("resign", match=state["match"]))["notes"][0]["gamble"]
    assert "a gamble" in (await ask_cli("replay")).out


async def test_a_server_takes_levels_but_no_model_file(ann):
    assert (await ann.ask("create", game="tic-tac-toe", opponent="beginner"))["status"] == "playing"
    assert (await ann.ask("create", game="tic-tac-toe", opponent="human:model=x.json"))["code"] == "bad_bot"
