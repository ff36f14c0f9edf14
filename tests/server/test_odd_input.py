"""Whatever a client sends, the answer is a reply or a named refusal, and never a fault of the server."""

import json
import os
import random
from typing import get_args
from urllib.parse import urlencode

import pytest

from plyground_server.protocol import Command, Filter, Paging
from tests.wire import Wire, fetch, pair, play

# Raise this for a longer hunt.
ROUNDS = int(os.environ.get("PLYGROUND_FUZZ_ROUNDS", "300"))
ODD = [
    *(None, True, False, 0, -1, 1, 2, 4, 9, 2**31, 2**63, -(2**63), 10**30, 0.5, 1e308, 1e-320, [], {}, [[]]),
    *("", " ", "\0", "%", "\u202e", "\U0001f680", "\ufdfa" * 32, "x" * 101, "9" * 5000, "[" * 3000, "1e999"),
    *(
        [0],
        [4] * 7,
        [10**30],
        [1, 2] * 30,
        "0001-01-01",
        "9999-12-31",
        "9999-12-31T23:59-23:59",
        "2026-02-30",
    ),
    *({"initial_s": 1e-9}, {"initial_s": 1, "increment_s": 1e-320}, "[[1e999],[NaN]]", "[[[]]]", "start"),
    *(
        "random:seed=" + "9" * 5000,
        'random:name="\\u0000"',
        'random:name="\\ud800"',
        "minimax:time=nan",
        "human:",
    ),
    *(
        '{"moves": [4], "created_ms": 1e30}',
        '{"moves": [4], "players": [{"name": "\\ud800"}]}',
        "moves,date\n4,9999-12-31",
    ),
]
USUAL = {
    "protocol": [1],
    "game": ["tic-tac-toe", "connect-four"],
    "opponent": ["random", "easy", "minimax:ply=1"],
    "challenge": ["ann", "bob"],
    "player": ["ann"],
    "name": ["ann"],
    "clock": [{"initial_s": 60}],
    "version": range(9),
    "move": range(1, 8),
    "lists": ["[[1,2],[3]]"],
    "text": ["4453"],
}


@pytest.fixture
def db(either_db):
    return either_db


@pytest.fixture
async def server(start_server):
    roomy = dict.fromkeys(["max_player_rate", "max_address_rate", "max_address_requests"], 10**6)
    return await start_server(workers=1, **roomy)


def filled(chance, fields, usual):
    def value(name):
        return chance.choice(usual[name] if name in usual and chance.random() < 0.8 else ODD)

    return {name: value(name) for name in fields if chance.random() < (0.85 if name in usual else 0.2)}


async def test_odd_commands_and_queries(server, ann, bob, caplog):
    chance, over = random.Random(9), await play(await pair(ann, bob), ann, bob, "1212121")
    usual = USUAL | {"match": [over["match"], (await pair(ann, bob))["match"]]}
    event = await ann.ask("create_tournament", game="tic-tac-toe", format="swiss")
    usual |= {"tournament": [event["tournament"]], "format": ["swiss", "arena"], "bot": ["random"]}
    for number in range(ROUNDS):
        kind = chance.choice(get_args(Command))
        tag, fields = (
            kind.__struct_config__.tag,
            filled(chance, kind.__struct_fields__, usual) | {"id": number},
        )
        is_last = tag in ("hello", "sign_out", "delete_account")  # These may end their connection.
        wire = await Wire.open(server.url) if is_last else chance.choice([ann, bob])
        if is_last and tag != "hello":
            await wire.hello()
        reply = await wire.ask(tag, **fields)
        assert reply.get("code") != "internal_error", json.dumps([tag, fields])[:500]
        usual["match"] = (
            [*usual["match"][-5:], reply["match"]] if reply["type"] == "state" else usual["match"]
        )
        if is_last:
            wire.drop()
    names = [*Filter.__struct_fields__, *Paging.__struct_fields__, "moves", "name"]
    for _ in range(ROUNDS // 3):
        route = chance.choice(["matches", "matches", "explorer", "player", "ladder", "leaderboard"])
        query = urlencode(
            {name: chance.choice([*USUAL.get(name, []), *ODD]) for name in chance.sample(names, 2)}
        )
        assert (await fetch(f"{server.url}/api/{route}?{query[:8000]}"))[0] < 500, query[:500]
    assert [record.getMessage() for record in caplog.records if record.levelname == "ERROR"] == []
