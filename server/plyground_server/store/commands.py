"""The ids of commands that have had their effect. The table's key refuses a second effect.

A live match keeps those of its moves itself, in `move_origins`, and hands them over when it ends.
"""

from collections.abc import Sequence

import sqlalchemy as sa

from plyground_server.match.model import Match, Origin
from plyground_server.store import sql
from plyground_server.store.schema import commands

_ADD = "INSERT INTO commands (player, id, match) VALUES (?, ?, ?)"
_ADD_AGAIN = (
    "INSERT INTO commands SELECT commands.* FROM (VALUES (?, ?)) AS given "
    "JOIN commands ON player = column1 AND id = column2"
)


def add(connection: sa.Connection, effects: Sequence[tuple[Origin, Match]]) -> None:
    sql.for_each(connection, _ADD, sorted((origin.player, origin.id, match.id) for origin, match in effects))


def refuse_known(connection: sa.Connection, origins: Sequence[Origin]) -> None:
    """Have the key refuse any of these that is known, as `add` would, but write nothing."""
    sql.for_each(connection, _ADD_AGAIN, [(origin.player, origin.id) for origin in origins])


def take_over(connection: sa.Connection, ended: Sequence[Match]) -> None:
    rows = [(origin.player, origin.id, match.id) for match in ended for origin in match.move_origins]
    # Two connections may have used one id at the same instant, and a match must still be able to end.
    sql.for_each(connection, f"{_ADD} ON CONFLICT DO NOTHING", sorted(rows))


def match_changed_by(connection: sa.Connection, origin: Origin) -> str | None:
    same = commands.c.player == origin.player, commands.c.id == origin.id
    return connection.execute(sa.select(commands.c.match).where(*same)).scalar()
