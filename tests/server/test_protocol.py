"""The contract, over real sockets."""

import asyncio
import sqlite3
from contextlib import closing, suppress

import pytest
from websockets.exceptions import ConnectionClosed

from plyground_games import GAMES
from tests.boards import DRAWN
from tests.third_game import TakeAway
from tests.wire import Wire, get, pair, play


async def test_a_match_runs_as_the_contract_shows(ann, bob):
    invitation = await ann.ask("create", game="connect-four", seat=1, unknown_field=[1])
    assert (invitation["status"], invitation["players"]) == ("waiting", [{"name": "ann"}, None])
    state = await play(await bob.ask("join", match=invitation["match"]), ann, bob, "44")
    assert (
        state.items()
        >= {
            "type": "state",
            "version": 4,
            "game": "connect-four",
            "players": [{"name": "ann"}, {"name": "bob"}],
            "status": "playing",
            "moves": [4, 4],
            "turn": 1,
            "legal": [1, 2, 3, 4, 5, 6, 7],
            "result": None,
        }.items()
    )
    end = await play(state, ann, bob, "55667")
    assert (end["status"], end["result"], end["legal"]) == ("over", {"winner": 1, "reason": "line"}, [])
    assert "id" not in await bob.until(status="over")


async def test_a_full_board_is_a_draw(ann, bob):
    end = await play(await pair(ann, bob), ann, bob, DRAWN)
    assert end["result"] == {"winner": None, "reason": "full"}


async def test_resigning_loses_once(ann, bob):
    state = await pair(ann, bob)
    assert (await bob.ask("resign", match=state["match"]))["result"] == {"winner": 1, "reason": "resign"}
    assert (await ann.ask("resign", match=state["match"]))["code"] == "match_over"
    assert (await ann.move(state, 4))["code"] == "match_over"


async def test_an_invitation_can_be_withdrawn_but_not_played_alone(ann, bob):
    invitation = await ann.ask("create", game="tic-tac-toe", seat=1)
    assert (await ann.ask("join", match=invitation["match"]))["status"] == "waiting"
    assert (await ann.move(invitation, 5))["code"] == "not_your_turn"
    assert (await ann.ask("resign", match=invitation["match"]))["status"] == "aborted"
    assert (await bob.ask("join", match=invitation["match"]))["code"] == "match_over"


async def test_a_token_brings_back_the_name_and_the_live_matches(server, visit, ann, bob):
    state = await play(await pair(ann, bob), ann, bob, "4")
    again = await visit(server, token=ann.token)
    assert again.name == "ann"
    assert (await again.next())["moves"] == state["moves"]


async def test_tokens_are_stored_hashed(ann, db):
    with closing(sqlite3.connect(db)) as connection:
        assert ann.token not in "".join(connection.iterdump())


@pytest.mark.parametrize(
    ("hello", "code"),
    [
        ({"name": "ann"}, "name_taken"),
        ({"name": " ANN "}, "name_taken"),
        ({"name": "\u0430nn"}, "name_taken"),
        ({"name": "\uff41n\u200dn"}, "name_taken"),
        ({"name": ""}, "bad_name"),
        ({"name": "\u3164"}, "bad_name"),
        ({"name": "x" * 33}, "bad_name"),
        ({"name": "eve\x1b[2J"}, "bad_name"),
        ({"name": "\u202eeve"}, "bad_name"),
        ({"name": "Guest-abcdef"}, "bad_name"),
        ({"name": "ann", "token": "guess"}, "bad_token"),
    ],
)
async def test_a_refused_hello_can_be_tried_again(server, ann, hello, code):
    wire = await Wire.open(server.url)
    assert (await wire.hello(**hello))["code"] == code
    assert (await wire.hello())["player"]["guest"]
    await wire.socket.close()


@pytest.mark.parametrize(
    "name", ["<script>", "Robert'); DROP", "\U0001f469\u200d\U0001f680", "\u05d3\u05df", "Zoë B"]
)
async def test_a_name_stays_text(server, visit, name):
    token = (await visit(server, name=name)).token
    assert (await visit(server, token=token)).name == name


async def test_hello_comes_first_once_and_in_a_known_protocol(server):
    wire = await Wire.open(server.url)
    assert (await wire.ask("create", game="tic-tac-toe"))["code"] == "bad_message"
    assert (await wire.ask("hello", protocol=2))["code"] == "bad_protocol"
    await wire.hello()
    assert (await wire.hello())["code"] == "bad_message"
    await wire.socket.close()


@pytest.mark.parametrize(
    ("move", "code"),
    [(4, "illegal_move"), (0, "illegal_move"), (8, "illegal_move"), (10**30, "illegal_move")]
    + [(move, "bad_message") for move in ("3", 3.5, True, None, [3])],
)
async def test_a_bad_move_is_named_and_the_turn_kept(ann, bob, move, code):
    state = await play(await pair(ann, bob), ann, bob, "444444")
    error = await ann.move(state, move)
    assert (error["code"], error["match"]) == (code, state["match"])
    assert (await ann.move(state, 3))["moves"] == [4] * 6 + [3]


async def test_a_move_out_of_turn_or_for_another_version_is_refused(ann, bob):
    state = await pair(ann, bob)
    assert (await bob.move(state, 4))["code"] == "not_your_turn"
    assert (await ann.move(state | {"version": 99}, 4))["code"] == "stale_version"
    await play(state, ann, bob, "44")
    assert (await ann.move(state, 4))["code"] == "stale_version"


async def test_an_event_that_leaves_the_position_alone_voids_no_move(ann, bob):
    invitation = await ann.ask("create", game="connect-four", seat=1)
    await bob.ask("join", match=invitation["match"])
    assert (await ann.move(invitation, 4))["moves"] == [4]


async def test_a_double_click_drops_one_disc(ann, bob):
    state = await pair(ann, bob)
    for _ in range(2):
        await ann.send("move", match=state["match"], version=state["version"], move=4)
    assert (await ann.until(type="error"))["code"] == "stale_version"
    assert (await play(await ann.look(state), ann, bob, "14"))["moves"] == [4, 1, 4]


async def test_a_repeated_id_is_answered_and_has_no_second_effect(server, visit, ann, bob):
    invitation = await ann.ask("create", game="connect-four", seat=1, id=1)
    assert (await ann.ask("create", game="connect-four", seat=1, id=1))["match"] == invitation["match"]
    state = await bob.ask("join", match=invitation["match"], id=1)
    state = await play(await ann.move(state, 4, id="m"), ann, bob, "1")
    again = await visit(server, token=ann.token)
    assert (await again.move(state, 4, id="m"))["moves"] == [4, 1]
    assert (await again.move(state, 4, id="n"))["moves"] == [4, 1, 4]
    assert len((await get(server.url + "/api/matches"))[1]["matches"]) == 1


async def test_of_several_who_accept_at_once_one_gets_the_seat(server, visit, ann):
    invitation = await ann.ask("create", game="connect-four")
    crowd = [await visit(server) for _ in range(8)]
    replies = await asyncio.gather(*(guest.ask("join", match=invitation["match"]) for guest in crowd))
    assert sorted(reply.get("code", "seated") for reply in replies) == ["seat_taken"] * 7 + ["seated"]


async def test_two_tabs_both_follow_and_closing_one_forfeits_nothing(server, visit, ann, bob):
    state = await pair(ann, bob)
    tab = await visit(server, token=ann.token)
    await tab.move(state, 4)
    state = await ann.until(moves=[4])
    await ann.socket.close()
    assert (await play(state, tab, bob, "33"))["status"] == "playing"


async def test_a_reload_works_while_the_old_socket_is_half_open(server, visit, ann, bob):
    state = await pair(ann, bob)
    ann.socket.transport.pause_reading()
    reloaded = await visit(server, token=ann.token)
    assert (await reloaded.move(state, 4))["moves"] == [4]


async def test_a_watcher_sees_all_and_touches_nothing(server, visit, ann, bob):
    state = await pair(ann, bob)
    watcher = await visit(server)
    await watcher.look(state)
    assert (await watcher.move(state, 4))["code"] == "not_a_player"
    assert (await watcher.ask("resign", match=state["match"]))["code"] == "not_a_player"
    await play(state, ann, bob, "1212121")
    assert [len((await watcher.next())["moves"]) for _ in range(7)] == [1, 2, 3, 4, 5, 6, 7]
    assert ann.token not in str(watcher.heard)
    assert bob.token not in str(watcher.heard)


async def test_unwatching_stops_the_news(server, visit, ann, bob):
    state = await pair(ann, bob)
    watcher = await visit(server)
    await watcher.look(state)
    await watcher.ask("unwatch", match=state["match"])
    await ann.move(state, 4)
    await watcher.ask("unwatch", match="another")
    assert [message["type"] for message in watcher.heard] == ["welcome", "state", "ok", "ok"]


async def test_a_watcher_who_stops_reading_is_cut_off_and_play_goes_on(start_server, visit):
    server = await start_server(max_unread_bytes=1000, max_player_rate=10**6, max_address_rate=10**6)
    ann, bob, watcher = [await visit(server) for _ in range(3)]
    state = await play(await pair(ann, bob), ann, bob, DRAWN[:30])
    watcher.socket.transport.pause_reading()

    async def ask_without_reading():
        for _ in range(200_000):
            await watcher.send("watch", match=state["match"])
            await asyncio.sleep(0)

    asking = asyncio.create_task(ask_without_reading())
    assert (await play(state, ann, bob, DRAWN[30:-1]))["status"] == "playing"
    with pytest.raises(ConnectionClosed):
        await asking
    assert (await play(await ann.look(state), ann, bob, DRAWN[-1]))["status"] == "over"


@pytest.mark.parametrize(
    ("frame", "code"),
    [
        ("{not json", "bad_message"),
        ("", "bad_message"),
        ("[]", "bad_message"),
        ("{}", "bad_message"),
        (b"\xff\xfe", "bad_message"),
        (b'{"type": "join", "match": "\xff"}', "bad_message"),
        ('{"type": "join", "match": "\\ud800"}', "bad_message"),
        ('{"type": "fly"}', "bad_message"),
        ('{"type": "join", "match": 7}', "bad_message"),
        ('{"type": "join", "match": "x", "id": {}}', "bad_message"),
        ('{"type": "join", "x": ' + "[" * 15_000, "bad_message"),
        ('{"type": "create", "game": "tic-tac-toe", "seat": 3}', "bad_message"),
        ('{"type": "join", "match": "\\u0000"}', "no_such_match"),
        ('{"type": "create", "game": "chess"}', "bad_game"),
        ('{"type": "create", "game": "tic-tac-toe", "opponent": "hal"}', "bad_bot"),
        ('{"type": "create", "game": "tic-tac-toe", "opponent": "python:file=bot.py"}', "bad_bot"),
        ('{"type": "join", "match": "' + "x" * 100_000 + '"}', "too_large"),
    ],
    ids=lambda value: ascii(value)[:50],
)
async def test_a_bad_frame_gets_a_named_error_and_disturbs_nothing(ann, bob, frame, code):
    state = await pair(ann, bob)
    await ann.socket.send(frame)
    assert (await ann.until(type="error"))["code"] == code
    assert (await ann.move(state, 4))["moves"] == [4]


async def test_a_huge_frame_closes_only_its_own_socket(server, visit, ann, bob):
    state = await pair(ann, bob)
    flooder = await visit(server)
    with suppress(ConnectionClosed):
        await flooder.socket.send("x" * 300_000)
    await flooder.socket.wait_closed()
    assert flooder.socket.close_code == 1009
    assert (await ann.move(state, 4))["moves"] == [4]


async def test_a_client_that_never_says_hello_is_sent_away(start_server):
    wire = await Wire.open((await start_server(hello_timeout_s=0.01)).url)
    await wire.socket.wait_closed()
    assert "hello" in wire.socket.close_reason


async def test_open_and_watched_matches_are_limited(start_server, visit):
    server = await start_server(max_player_matches=2, max_watched_matches=1)
    ann, bob = await visit(server), await visit(server)
    first, second, third = [await ann.ask("create", game="tic-tac-toe") for _ in range(3)]
    assert third["code"] == "too_many_matches"
    await bob.look(first)
    assert (await bob.look(second))["code"] == "too_many_matches"
    await ann.ask("resign", match=first["match"])
    assert (await ann.ask("create", game="tic-tac-toe"))["status"] == "waiting"
    assert (await bob.look(second))["status"] == "waiting"


async def test_a_third_game_needs_no_change_to_the_server(start_server, visit, monkeypatch):
    monkeypatch.setitem(GAMES, "take-away", TakeAway())
    server = await start_server(workers=1)
    ann = await visit(server)
    state = await ann.ask("create", game="take-away", opponent="alphabeta:ply=10", seat=2)
    for plies in (1, 3):
        while len(state["moves"]) < plies:
            state = await ann.next()
        await ann.move(state, 1)
    assert (await ann.until(status="over"))["moves"] == [2, 1, 3, 1, 3]
