"""What the operator can do to a player, with or without a server running."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import sqlalchemy as sa

from plyground_server.names import checked_name, name_taken
from plyground_server.store import players
from plyground_server.store.access.database import Database


def reissue(location: str, name: str) -> str:
    """Give a player a new token, and return it. The old one stops working."""
    token = players.new_token()
    with _editing(location, name) as (connection, player_id):
        players.set_token(connection, player_id, token)
    return token


def rename(location: str, name: str, wanted: str) -> None:
    new_name = checked_name(wanted)
    with _editing(location, name) as (connection, player_id):
        try:
            players.rename(connection, player_id, new_name)
        except sa.exc.IntegrityError:
            raise name_taken(new_name) from None


def set_banned(location: str, name: str, banned: bool) -> None:
    with _editing(location, name) as (connection, player_id):
        players.set_banned(connection, player_id, banned)


@contextmanager
def _editing(location: str, name: str) -> Iterator[tuple[sa.Connection, int]]:
    with (
        closing(Database(location)) as database,
        database.explaining_failure(),
        database.writing() as connection,
    ):
        player_id = players.named(connection, name).id
        yield connection, player_id
        players.mark_edited(connection, player_id)
