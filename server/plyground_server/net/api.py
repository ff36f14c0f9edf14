"""The read-only JSON routes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, TypeVar
from urllib.parse import unquote

import msgspec
import sqlalchemy as sa
from msgspec import Meta, Struct

from plyground_ai.levels import LEVELS
from plyground_server.match.view import state_of
from plyground_server.protocol import MAX_PAGE_SIZE, Refused
from plyground_server.services import Services
from plyground_server.store import ladders, matches, ratings
from plyground_server.store.filters import Filter
from plyground_server.talk.inputs import position_of

T = TypeVar("T")


class _Paging(Struct):
    limit: Annotated[int, Meta(ge=1, le=MAX_PAGE_SIZE)] = 50
    before: Annotated[int, Meta(ge=1, le=2**63 - 1)] | None = None


class _OfGame(Struct):
    game: str = "connect-four"


class _Named(Struct):
    name: str


async def answer(services: Services, path: str, query: Mapping[str, str], shared_url: str | None) -> object:
    store, now_ms = services.store, services.clock.now_ms()
    match path.strip("/").split("/"):
        case ["healthz"]:
            await store.read(matches.with_id, "")
            return {"status": "ok"}
        case ["api", "server"]:
            return {"levels": [*LEVELS, "perfect"], "shared_url": shared_url}
        case ["api", "matches"]:
            paging = _read(query, _Paging)
            return await store.read(matches.page, _read(query, Filter), paging.limit, paging.before, now_ms)
        case ["api", "matches", match_id]:
            return state_of((await services.hall.room(unquote(match_id))).match, now_ms)
        case ["api", "leaderboard"]:
            return await store.read(
                ratings.leaderboard, position_of(_read(query, _OfGame).game).game.name, now_ms
            )
        case ["api", "ladders"]:
            return {"ladders": await store.read(ladders.names, MAX_PAGE_SIZE)}
        case ["api", "ladder"]:
            return await store.read(_ladder, _read(query, _Named).name)
        case ["api", "player"]:
            return await store.read(ratings.profile, _read(query, _Named).name, now_ms)
    raise Refused("not_found", "There is nothing at this address.")


def _ladder(connection: sa.Connection, name: str) -> object:
    from plyground_server.ladder.report import (
        report_on,  # Here, so that a server without ladders needs no SciPy.
    )

    report = report_on(connection, ladders.whole(connection, name), anchor=None)
    # A reason quotes the bot's own error, which may hold a path.
    return replace(report, forfeits=[replace(each, reason="") for each in report.forfeits])


def _read(query: Mapping[str, str], kind: type[T]) -> T:
    try:
        return msgspec.convert(query, kind, strict=False)
    except msgspec.ValidationError as error:
        raise Refused("bad_query", f"{str(error)[:200]}.") from None
