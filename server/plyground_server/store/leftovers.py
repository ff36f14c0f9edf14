"""What `serve --prune` removes: finding it, a batch at a time, and deleting it."""

from collections.abc import Sequence

import sqlalchemy as sa

from plyground_server.store import sql
from plyground_server.store.schema import attempts, commands, devices, matches, players

BATCH = 200
_NEVER_PLAYED = (
    players.c.guest,
    players.c.edit == 0,  # Servers poll the highest, which must never fall.
    ~sa.exists().where(matches.c.player1 == players.c.id),
    ~sa.exists().where(matches.c.player2 == players.c.id),
    ~sa.exists().where(commands.c.player == players.c.id),
    ~sa.exists().where(attempts.c.player == players.c.id),
    ~sa.exists().where(devices.c.player == players.c.id),
)


def invitations(connection: sa.Connection, since_ms: int, until_ms: int) -> list[tuple[int, int]]:
    """Return when each invitation that nobody took was closed, and its serial, oldest first."""
    untaken = (
        matches.c.closed_ms.between(since_ms, until_ms),
        matches.c.status == "aborted",
        ~matches.c.listed,
    )
    query = sa.select(matches.c.closed_ms, matches.c.serial).where(*untaken).order_by(matches.c.closed_ms)
    return [(closed_ms, serial) for closed_ms, serial in connection.execute(query.limit(BATCH))]


def with_command_ids(connection: sa.Connection, until_ms: int, after: str) -> list[str]:
    """Return the ids of matches that were closed by then, and still have command ids."""
    is_old = sa.exists().where(matches.c.id == commands.c.match, matches.c.closed_ms < until_ms)
    query = sa.select(commands.c.match).distinct().where(commands.c.match > after, is_old)
    return list(connection.scalars(query.order_by(commands.c.match).limit(BATCH)))


def delete_command_ids(connection: sa.Connection, match_ids: Sequence[str]) -> None:
    sql.among(connection, commands.delete().where(commands.c.match.in_(sql.GIVEN)), match_ids)


def guests(connection: sa.Connection, until_ms: int, after: int) -> list[int]:
    """Return guests who came by then and never played. Not the newest row: SQLite would give its id again."""
    newest = connection.scalar(sa.select(sa.func.max(players.c.id))) or 0
    query = sa.select(players.c.id).where(
        players.c.id.between(after + 1, newest - 1), players.c.created_ms < until_ms
    )
    return list(connection.scalars(query.where(*_NEVER_PLAYED).order_by(players.c.id).limit(BATCH)))


def delete_guests(connection: sa.Connection, ids: Sequence[int]) -> int:
    return connection.execute(players.delete().where(players.c.id.in_(ids), *_NEVER_PLAYED)).rowcount
