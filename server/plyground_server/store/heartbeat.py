"""When the server was last known to be up."""

import sqlalchemy as sa

from plyground_server.store.schema import heartbeats

_NODE = "main"


def beat(connection: sa.Connection, now_ms: int) -> None:
    if not connection.execute(
        heartbeats.update().where(heartbeats.c.node == _NODE).values(at_ms=now_ms)
    ).rowcount:
        connection.execute(heartbeats.insert().values(node=_NODE, at_ms=now_ms))


def last_beat_ms(connection: sa.Connection) -> int:
    return connection.execute(sa.select(sa.func.max(heartbeats.c.at_ms))).scalar() or 0
