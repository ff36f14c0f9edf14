import io

import pytest

from plyground_clients import connect
from tests.wire import pair, play


async def test_my_losses_is_one_filter_here_or_on_a_server(ask_cli, server, bob):
    async with connect(server.url, name="ann") as ann:
        lost, won = [await ann.create("connect-four") for _ in range(2)]
        for match in (lost, won):
            await bob.ask("join", match=match.id)
        await lost.resign()
        await bob.ask("resign", match=won.id)
    for where in ([], ["--server", server.url]):
        ran = await ask_cli("history", "--my-losses", "--json", *where)
        assert [state["match"] for state in ran.objects] == [lost.id]


async def test_a_link_or_a_prefix_finds_a_match_but_never_an_unlisted_one(ask_cli, server, ann, bob):
    match = (await play(await pair(ann, bob), ann, bob, "4453"))["match"]
    secret = (await ann.ask("create", game="connect-four"))["match"]
    links = [f"{server.url}/replay/{match}?ply=2"], [f"{server.url}/match/{match}."]
    for asked in ([match[:5]], *links, [match[:5], "--server", server.url]):
        assert (await ask_cli("replay", *asked, "--json")).objects[0]["match"] == match
    assert "no match" in (await ask_cli("replay", secret[:11], "--server", server.url)).err


@pytest.fixture
def club(cli, tmp_path):
    (tmp_path / "club.csv").write_text(
        "id,moves,date\nab1,1212121,2026-01-01\nab2,7677,2026-01-02\nc,44,2026-01-03\n"
    )
    cli("import", tmp_path / "club.csv")


def test_a_prefix_must_be_unique(club, cli):
    assert "Both ab1 and ab2" in cli("replay", "ab").err


def test_a_list_says_how_it_goes_on(club, cli):
    cursor = cli("history", "--limit", 2).err.split()[-1]
    assert [state["match"] for state in cli("history", "--before", cursor, "--json").objects] == ["ab1"]


@pytest.mark.parametrize(
    "wrong", [["--since", "yesterday"], ["--opening", "e4"], ["--game", "go"], ["--mine"]]
)
def test_a_wrong_filter_is_one_line(club, cli, wrong):
    ran = cli("history", *wrong)
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)


def test_the_explorer_shows_counts_beside_exact_values(club, cli):
    first = cli("explore", "connect-four", "--json").objects[0]["continuations"][0]
    assert (first["move"], first["mirrors"], first["score"]) == (1, [7], -2)
    assert first["people"] == {"wins": 1, "draws": 0, "losses": 0, "unfinished": 1}
    assert (
        " ".join(cli("explore", "connect-four", "767676").out.splitlines()[-7].split())
        == "7 1 100% 0% 0% - wins now"
    )


async def test_a_token_follows_a_server_to_its_new_address(ask_cli, start_server, monkeypatch):
    old = await start_server()
    async with connect(old.url, name="ann"):
        pass
    new = await start_server()
    link = (await ask_cli("token", "--server", old.url, "--name", "ann")).out
    monkeypatch.setattr("sys.stdin", io.StringIO(link))
    assert "as ann" in (await ask_cli("login", "--server", new.url)).out
