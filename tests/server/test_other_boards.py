import io

from tests.wire import get, pair, play

WIDE = "connect-four:columns=12"


async def test_a_match_is_unrated_brings_its_board_and_is_found_by_its_opening(
    start_server, server, ann, bob
):
    for moves in ([1, 11], [11, 1]):
        state = await play(await pair(ann, bob, "connect-four:rows=6,columns=12"), ann, bob, moves)
        await ann.ask("resign", match=state["match"])
    assert (state["game"], state.get("rated"), state["board"]["columns"]) == (WIDE, None, 12)
    url = (await start_server()).url
    found = (await get(f"{url}/api/matches?game={WIDE}&opening=11"))[1]["matches"]
    assert [each["moves"] for each in found] == [[11, 1]]
    assert (await get(f"{url}/api/explorer?game={WIDE}&moves=11"))[1]["continuations"][0]["move"] == 1
    assert (await get(f"{url}/api/game?game={WIDE}"))[1] == state["board"]


async def test_a_client_meets_other_boards_only_if_it_says_so(server, visit, bob):
    ann = await visit(server, name="ann", boards=True)
    assert (await ann.ask("create", game=WIDE, challenge="bob"))["code"] == "declined"
    assert (await bob.ask("seek", game=WIDE))["code"] == "bad_game"
    await ann.ask("create", game=WIDE, public=True)
    page = await visit(server, token=bob.token, boards=True)
    assert [len((await each.ask("lobby"))["invitations"]) for each in (bob, page)] == [0, 1]
    challenge = await ann.ask("create", game=WIDE, challenge="bob")
    await page.until(match=challenge["match"])
    again = await visit(server, token=bob.token)
    for wire in (bob, again):
        await wire.ask("ping")
        assert challenge["match"] not in str(wire.heard)


def test_the_commands_take_other_boards_and_diagrams(cli, monkeypatch):
    assert (
        cli("solve", "connect-four:columns=6,rows=4", "start", "--threads", 2, "--table", 8).out
        == "start -1\n"
    )
    assert "play 11" in cli("move", WIDE, "11,1,11,1,11").out
    assert "play 3" in cli("move", "tic-tac-toe", "X X .\n. O .\n. . .").out
    monkeypatch.setattr("sys.stdin", io.StringIO("OO.....\nXXX....\n\n4453\n"))
    drawn, spelled = cli("solve", "connect-four", "-", "--json").objects
    assert (sorted(drawn["moves"]), spelled["moves"]) == (list("11223"), "4453")
    plies = cli("analyze", "tic-tac-toe", "XX.\n.O.\n...", "--json").objects[0]["plies"]
    assert [(ply["preset"], ply["mark"]) for ply in plies] == [(True, None)] * 3 + [(False, None)]


def test_a_ladder_on_another_board_has_distinct_openings(cli):
    asked = "ladder", "connect-four:rows=7,columns=10", "alphabeta:ply=1", "alphabeta:ply=4", "--pairs", 4
    (report,) = cli(*asked, "--workers", 1, "--json").objects
    assert (report["distinct_matches"], report["standings"][0]["name"]) == (8, "alphabeta:ply=4")
