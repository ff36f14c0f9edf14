import asyncio
import json
import stat

import pytest
from websockets.asyncio.server import serve

from plyground_clients import Refused, connect
from plyground_clients.library.address import parse_address
from plyground_clients.library.tokens import TokenFile
from plyground_games import BadInput
from tests.relay import Relay
from tests.wire import eventually, get, pair, play


async def play_first_legal(match):
    async for state in match:
        if match.my_turn:
            await match.move(state.legal[0])
    return match.state


async def test_two_clients_play_a_match(server):
    async with connect(server.url, name="ann") as ann, connect(server.url) as guest:
        mine = await ann.create("tic-tac-toe", seat=2)
        theirs = await guest.join(mine.id)
        assert (mine.seat, theirs.seat, ann.matches) == (2, 1, [mine])
        first, second = await asyncio.gather(play_first_legal(mine), play_first_legal(theirs))
        assert first == second
        assert (first.moves, first.result.winner, ann.matches) == ((1, 2, 3, 4, 5, 6, 7), 1, [])


async def test_a_refusal_is_raised_with_its_code(server):
    async with connect(server.url) as client:
        with pytest.raises(Refused) as refusal:
            await client.join("nothing")
        assert refusal.value.code == "no_such_match"


async def test_a_name_is_remembered_with_its_matches_in_a_private_file(server, home):
    async with connect(server.url, name="ann") as ann:
        match = await ann.create("tic-tac-toe")
    async with connect(server.url.replace("http://127.0.0.1", "localhost"), name="Ann") as again:
        assert [each.id for each in again.matches] == [match.id]
    assert stat.S_IMODE((home / "tokens.json").stat().st_mode) == 0o600


async def test_a_token_from_another_database_is_passed_over_and_kept(server):
    tokens = TokenFile(server.url, "ann")
    tokens.known()
    tokens.remember("from another database")
    async with connect(server.url, name="ann") as ann:
        assert tokens.known() == [ann.token, "from another database"]


async def test_a_damaged_token_file_is_reported_before_a_name_is_claimed(server, home):
    (home / "tokens.json").write_text("{")
    with pytest.raises(BadInput, match="damaged"):
        async with connect(server.url, name="ann"):
            pass
    async with connect(server.url, name="ann", remember=False) as ann:
        assert ann.player.name == "ann"


@pytest.mark.parametrize("lost", ["up", "down"], ids=["the command", "the reply"])
async def test_a_command_counts_once_whatever_the_link_loses(server, bob, lost):
    async with Relay(server.url) as relay, connect(relay.url) as ann:
        relay.cut_at_next = lost
        match = await ann.create("connect-four", seat=1, public=True)
        await bob.ask("join", match=match.id)
        await eventually(lambda: match.my_turn)
        relay.cut_at_next = lost
        await match.move(4)
        assert (relay.cuts, match.state.moves, match.state.turn) == (2, (4,), 2)
    _, page = await get(server.url + "/api/matches")
    assert [state["moves"] for state in page["matches"]] == [[4]]


async def test_a_watcher_learns_of_an_end_that_it_missed(server, ann, bob):
    state, changes = await pair(ann, bob), []
    async with Relay(server.url) as relay, connect(relay.url, on_connection=changes.append) as watcher:
        match = await watcher.watch(state["match"])
        relay.refusing = True
        relay.cut()
        await play(state, ann, bob, "1212121")
        relay.refusing = False
        assert [state async for state in match][-1].result.winner == 1
        assert (changes, match.seat, watcher.matches) == ([False, True], None, [])


async def test_a_match_against_a_bot_survives_a_killed_server(server_process):
    async with connect(server_process.url) as client:
        match = await client.create("connect-four", opponent="alphabeta:ply=4", seat=1)
        await match.move(1)
        await server_process.restart()
        assert (await play_first_legal(match)).result.winner == 2


async def test_a_server_that_has_forgotten_us_ends_the_wait(server_process, db):
    async with connect(server_process.url) as client:
        match = await client.create("connect-four")
        server_process.options += ["--db", str(db.with_name("other.db"))]
        await server_process.restart()
        with pytest.raises(Refused, match="token"):
            await play_first_legal(match)


async def test_what_a_later_server_may_send_is_tolerated():
    def state(version, **fields):
        empty = {"players": [None, None], "moves": [], "turn": None, "legal": [], "result": None}
        return (
            {"type": "state", "match": "m", "version": version, "game": "go", "status": "playing"}
            | empty
            | fields
        )

    async def later_server(socket):
        await socket.recv()
        await socket.send(json.dumps({"type": "welcome", "player": {"name": "ann", "hat": 1}, "token": "t"}))
        asked = json.loads(await socket.recv())
        end = {"status": "over", "result": {"winner": None, "reason": "rain"}}
        for message in ({"type": "weather"}, state(5, id=asked["id"]), state(4, **end), state(6, **end)):
            await socket.send(json.dumps(message))
        await socket.wait_closed()

    async with (
        serve(later_server, "127.0.0.1", 0) as server,
        connect(f"127.0.0.1:{server.sockets[0].getsockname()[1]}") as client,
    ):
        *_, last = [each async for each in await client.watch("m")]
    assert (last.version, last.result.reason) == (6, "rain")


async def test_loopback_does_not_go_through_a_proxy(server, monkeypatch):
    async with Relay(server.url) as proxy:
        proxy.refusing = True
        monkeypatch.setenv("http_proxy", proxy.url)
        async with connect(server.url) as client:
            assert client.player.guest


@pytest.mark.parametrize(
    ("typed", "socket"),
    [
        ("example.org", "ws://example.org:8765/ws"),
        ("ws://localhost:9000/ws", "ws://127.0.0.1:9000/ws"),
        ("https://Example.org/games/", "wss://example.org/games/ws"),
        ("[::1]:80", "ws://[::1]:80/ws"),
    ],
)
def test_an_address_can_be_typed_in_several_ways(typed, socket):
    assert parse_address(typed).socket == socket


@pytest.mark.parametrize("typed", ["", "ftp://example.org", "example.org:http", "http://[", "a b"])
def test_a_bad_address_is_named(typed):
    with pytest.raises(BadInput, match="not a server's address"):
        parse_address(typed)
