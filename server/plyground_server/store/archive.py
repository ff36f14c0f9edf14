"""Stored matches for a command that reads the database itself, with or without a server running."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from plyground_games import Game
from plyground_games.records import Record
from plyground_server.match.model import Person
from plyground_server.match.view import state_of
from plyground_server.protocol import MatchPage, State
from plyground_server.store import matches
from plyground_server.store.database import Database, UnusableDatabase


class LocalArchive:
    def __init__(self, location: str) -> None:
        self._database = Database(location)

    def page(self, limit: int, before: int | None = None) -> MatchPage:
        with self._reading() as connection:
            return matches.page(connection, limit, before)

    def match(self, match_id: str) -> State:
        with self._reading() as connection:
            return state_of(matches.required(connection, match_id))

    def records(self, game: Game) -> Generator[Record, None, None]:
        """Yield a game's finished matches, newest first, with the person who made each move."""
        with self._reading() as connection:
            for match in matches.played(connection, game.name):
                accounts = [
                    str(player.id) if isinstance(player, Person) else None for player in match.players
                ]
                yield Record(
                    match.position, tuple(accounts[ply % 2] for ply in range(len(match.position.moves)))
                )

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _reading(self) -> Iterator[sa.Connection]:
        try:
            with self._database.reader.connect() as connection:
                yield connection
        except sa.exc.DBAPIError as error:
            raise UnusableDatabase(self._database.path, error.orig) from None
