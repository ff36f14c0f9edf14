"""Which nodes are up, who is on each, and the refund of the time in which none was."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import msgspec
import sqlalchemy as sa

from plyground_server.match.events import Resumed, apply
from plyground_server.match.model import Match, Person
from plyground_server.store import journal, matches, sql
from plyground_server.store.schema import heartbeats

# A node that has been silent for this long is taken for dead.
DEAD_MS = 4000
_FORGOTTEN_MS = 3_600_000
_STATUSES = "SELECT node, edition, card FROM heartbeats WHERE card IS NOT NULL AND node IN (?)"


class NodeStatus(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a node tells the others. `left` are the players who have just closed it on purpose.

    `duties` are those that it can take a share of only while it has the broker. `selective` has
    the players who are present only in certain matches, with their attention to each of those.
    """

    since_ms: int
    ladder: str | None = None
    players: frozenset[int] = frozenset()
    left: frozenset[int] = frozenset()
    bots: tuple[Person, ...] = ()
    devices: frozenset[str] = frozenset()
    duties: frozenset[str] = frozenset()
    selective: dict[int, dict[str, int]] = {}


class Node(NamedTuple):
    edition: int
    status: NodeStatus


def beat(connection: sa.Connection, node: str, now_ms: int, status: NodeStatus | None = None) -> bool:
    """Note that a node is up, with its status if that has changed. Return whether it was known already."""
    values: dict[str, object] = {"at_ms": now_ms} | ({"card": sql.as_json(status)} if status else {})
    own = heartbeats.update().where(heartbeats.c.node == node)
    if connection.execute(own.values(**values, edition=heartbeats.c.edition + (1 if status else 0))).rowcount:
        return True
    connection.execute(heartbeats.insert().values(node=node, **values))
    return False


def retire(connection: sa.Connection, node: str) -> None:
    """Have the others take over now. The time of the last beat stays, for the refund."""
    connection.execute(heartbeats.update().where(heartbeats.c.node == node).values(card=None))


def others(connection: sa.Connection, node: str, now_ms: int, known: Mapping[str, Node]) -> dict[str, Node]:
    """Return the other live nodes. A status is fetched only if it is not known."""
    alive = heartbeats.c.node != node, heartbeats.c.at_ms > now_ms - DEAD_MS, heartbeats.c.card.is_not(None)
    editions = connection.execute(sa.select(heartbeats.c.node, heartbeats.c.edition).where(*alive)).all()
    found = {
        name: known[name] for name, edition in editions if name in known and known[name].edition == edition
    }
    changed = [name for name, _ in editions if name not in found]
    for name, edition, status in sql.among(connection, _STATUSES, changed):
        found[name] = Node(edition, msgspec.json.decode(status, type=NodeStatus))
    return found


def recover(
    connection: sa.Connection, node: str, now: Callable[[], int], status: NodeStatus | None
) -> list[Match]:
    """Beat after a start or an outage. If no node was up meanwhile, give the clocks that time back.

    The status is for a node that has none yet. Return the matches that were changed.
    """
    sql.lock(connection, ["recovery"])
    now_ms = now()  # Only now: the wait for this transaction was part of the outage.
    last_beat_ms = connection.scalar(sa.select(sa.func.max(heartbeats.c.at_ms))) or 0
    entries = []
    for match in [] if others(connection, node, now_ms, {}) else matches.live(connection):
        resumed = Resumed(now_ms - max(last_beat_ms, match.updated_ms))
        if match.terms.clock and match.status == "playing" and resumed.down_ms > 0:
            entries.append(journal.Entry(apply(match, resumed, now_ms, node), [resumed]))
    if not beat(connection, node, now_ms):
        beat(connection, node, now_ms, status)
    connection.execute(heartbeats.delete().where(heartbeats.c.at_ms < now_ms - _FORGOTTEN_MS))
    return journal.append(connection, entries)


def database_time_ms(connection: sa.Connection) -> int:
    return int(connection.scalar(sa.select(sa.extract("epoch", sa.func.clock_timestamp()) * 1000)) or 0)
