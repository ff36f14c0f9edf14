import pytest

from plyground_server.net.address import shared_urls
from tests.wire import fetch, get, pair, play


async def test_health(server):
    assert await get(server.url + "/healthz") == (200, {"status": "ok"})


@pytest.mark.parametrize("moves", ["44", "1212121"])
async def test_a_match_is_its_state(server, ann, bob, moves):
    state = await play(await pair(ann, bob), ann, bob, moves)
    del state["id"]
    assert await get(f"{server.url}/api/matches/{state['match']}") == (200, state)
    assert (await get(f"{server.url}/api/matches"))[1]["matches"] == [state]


async def test_an_invitation_is_unlisted_unless_public(server, ann):
    await ann.ask("create", game="tic-tac-toe")
    public = await ann.ask("create", game="tic-tac-toe", public=True)
    _, page = await get(server.url + "/api/matches")
    assert [state["match"] for state in page["matches"]] == [public["match"]]


async def test_pages_do_not_shift_when_a_match_begins(server, ann, bob):
    ids = [(await pair(ann, bob))["match"] for _ in range(4)]
    _, first = await get(server.url + "/api/matches?limit=2")
    await pair(ann, bob)
    _, second = await get(f"{server.url}/api/matches?limit=2&before={first['next']}")
    assert [state["match"] for state in first["matches"] + second["matches"]] == ids[::-1]
    assert second["next"] is None


@pytest.mark.parametrize(
    ("path", "status", "code"),
    [
        ("/api/matches/nothing", 404, "no_such_match"),
        ("/../../etc/passwd", 404, "not_found"),
        ("/api/matches?limit=201", 400, "bad_query"),
        ("/api/matches?before=" + "9" * 5000, 400, "bad_query"),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_a_bad_request_gets_a_named_error(server, path, status, code):
    got, body = await get(server.url + path)
    assert (got, body["code"]) == (status, code)


async def test_head_has_no_body_and_nothing_can_be_written(server):
    status, headers, body = await fetch(server.url + "/healthz", "HEAD")
    assert (status, body) == (200, b"")
    assert int(headers["Content-Length"]) > 0
    assert (await fetch(server.url + "/api/matches", "DELETE"))[0] == 405


def test_there_is_an_address_to_share_unless_on_loopback():
    assert shared_urls("127.0.0.1", 80) == shared_urls("::1", 80) == []
    assert shared_urls("2001:db8::1", 80) == ["http://[2001:db8::1]:80"]
    everywhere = shared_urls("0.0.0.0", 80)
    assert everywhere
    assert not any("0.0.0.0" in url or "127.0.0.1" in url for url in everywhere)
