"""The read-only JSON routes."""

from collections.abc import Mapping
from typing import TypeVar
from urllib.parse import unquote

import msgspec
from msgspec import Struct

from plyground_ai.bots.levels import LEVELS
from plyground_games import BadInput, Position, parse_position
from plyground_games.decoding import explained
from plyground_games.notation import START
from plyground_server.competitions.ladders.scoreboard import Scoreboard
from plyground_server.handlers.inputs import position_of
from plyground_server.match.view import state_of
from plyground_server.protocol import MAX_PAGE_SIZE, Filter, Paging, Refused, Word
from plyground_server.rooms.clock import Clock
from plyground_server.store import explorer, history, ladders, matches, ratings, suggestions
from plyground_server.store.access.gateway import Store

T = TypeVar("T")


class NoSuchRoute(Refused):
    def __init__(self) -> None:
        super().__init__("not_found", "There is nothing at this address.")


class _OfGame(Struct):
    game: str = "connect-four"
    moves: str = START


class _Named(Struct):
    name: Word


class Api:
    def __init__(self, store: Store, clock: Clock, scoreboard: Scoreboard) -> None:
        self._store = store
        self._clock = clock
        self._scoreboard = scoreboard

    async def answer(self, path: str, query: Mapping[str, str], shared_url: str | None) -> object:
        store, now_ms = self._store, self._clock.now_ms()
        match path.strip("/").split("/"):
            case ["api", "server"]:
                return {"levels": [*LEVELS, "perfect"], "shared_url": shared_url}
            case ["api", "matches"]:
                return await store.read(history.page, _read(query, Filter), _read(query, Paging), now_ms)
            case ["api", "matches", prefix]:
                return state_of(await store.read(matches.by_prefix, unquote(prefix)), now_ms)
            case ["api", "explorer"]:
                return await store.read(explorer.explore, _position(_read(query, _OfGame)))
            case ["api", "leaderboard"]:
                return await store.read(
                    ratings.leaderboard, position_of(_read(query, _OfGame).game).game.name, now_ms
                )
            case ["api", "ladders"]:
                return {"ladders": list(await store.read(ladders.versions, MAX_PAGE_SIZE))}
            case ["api", "ladder"]:
                return await self._scoreboard.report(_read(query, _Named).name)
            case ["api", "names"]:
                return await store.read(suggestions.suggest, _read(query, _Named).name)
            case ["api", "player"]:
                return await store.read(ratings.profile, _read(query, _Named).name, now_ms)
        raise NoSuchRoute


def _position(asked: _OfGame) -> Position:
    try:
        return parse_position(position_of(asked.game).game, asked.moves)
    except BadInput as error:
        raise Refused("illegal_move", str(error)) from None


def _read(query: Mapping[str, str], kind: type[T]) -> T:
    try:
        return msgspec.convert(query, kind, strict=False)
    except msgspec.ValidationError as error:
        raise Refused("bad_query", explained(error)) from None
