"""Stored matches for a command that reads the database itself, with or without a server running."""

import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from plyground_games import Game
from plyground_games.records import Record
from plyground_server.match.model import Person
from plyground_server.match.view import state_of
from plyground_server.protocol import Leaderboard, MatchPage, Profile, State
from plyground_server.store import ladders, matches, ratings
from plyground_server.store.database import Database
from plyground_server.store.filters import Filter


class LocalArchive:
    def __init__(self, location: str) -> None:
        self._database = Database(location)

    def page(self, limit: int, before: int | None = None) -> MatchPage:
        with self._reading() as connection:
            return matches.page(connection, Filter(), limit, before, _now_ms())

    def match(self, match_id: str) -> State:
        with self._reading() as connection:
            return state_of(matches.required(connection, match_id), _now_ms())

    def remarks(self, match_id: str) -> dict[int, tuple[float | None, str]]:
        with self._reading() as connection:
            return {each.ply: (each.score, each.text) for each in ladders.remarks_on(connection, match_id)}

    def leaderboard(self, game: str) -> Leaderboard:
        with self._reading() as connection:
            return ratings.leaderboard(connection, game, _now_ms())

    def profile(self, name: str) -> Profile:
        with self._reading() as connection:
            return ratings.profile(connection, name, _now_ms())

    def records(self, game: Game) -> Generator[Record, None, None]:
        """Yield a game's finished matches, newest first, with the person who made each move."""
        with self._reading() as connection:
            for match in matches.played(connection, game.name):
                accounts = [
                    str(player.id) if isinstance(player, Person) and not player.bot else None
                    for player in match.players
                ]
                yield Record(
                    match.position, tuple(accounts[ply % 2] for ply in range(len(match.position.moves)))
                )

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _reading(self) -> Iterator[sa.Connection]:
        with self._database.explaining_failure(), self._database.reader.connect() as connection:
            yield connection


def _now_ms() -> int:
    return time.time_ns() // 1_000_000
