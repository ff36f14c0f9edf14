"""Storing what happens to matches: the events, and everything that must be committed with them."""

from collections.abc import Sequence

import sqlalchemy as sa
from msgspec import Struct

from plyground_server.match.events import Created, Event, Joined, Moved
from plyground_server.match.model import Match
from plyground_server.protocol import CommandId
from plyground_server.store import explorer, labels, ladders, matches, ratings, sql
from plyground_server.store.schema import commands
from plyground_server.store.schema import matches as matches_table


class Origin(Struct, frozen=True):
    """A command that its player marked with an id, and that must take effect only once."""

    player: int
    id: CommandId


class Entry(Struct):
    """A match, the events that have just brought it to its version, and whether they ended it.

    `sequel` is a new match that must be stored with it, or not at all.
    """

    match: Match
    events: Sequence[Event]
    origin: Origin | None = None
    ends: bool = False
    sequel: "Entry | None" = None


def append(connection: sa.Connection, entries: Sequence[Entry]) -> list[Match]:
    """Store a group of entries. Return their matches with what only the database knows: serials and ratings.

    Each step takes its rows in sorted order, so that two nodes' groups cannot deadlock.
    """
    moves: list[Entry] = []
    others: list[Entry] = []
    for entry in entries:
        (moves if type(entry.events[-1]) is Moved and not entry.ends else others).append(entry)
    others += [entry.sequel for entry in others if entry.sequel]
    # First, since this is where a race is lost.
    _add_events(connection, [*moves, *(entry for entry in others if entry.match.serial)])
    matches.move(connection, [entry.match for entry in moves])
    stored = _store_whole(connection, others) if others else {}
    once = [
        (each.origin.player, sql.as_json(each.origin.id), each.match.id) for each in entries if each.origin
    ]
    sql.for_each(connection, "INSERT INTO commands (player, id, match) VALUES (?, ?, ?)", sorted(once))
    # Last, since every result changes the same few rows, and other nodes then wait for our commit.
    explorer.count(connection, [stored[entry.match.id] for entry in others if entry.ends])
    return [stored.get(entry.match.id, entry.match) for entry in entries]


def add_finished(connection: sa.Connection, finished: Sequence[Match]) -> None:
    """Store matches that were played elsewhere. They have no events."""
    _index(connection, matches.insert(connection, finished))


def add_ladder_matches(connection: sa.Connection, ladder: str, played: Sequence[ladders.SlotResult]) -> None:
    add_finished(connection, [entry.match for entry in played])
    ladders.add(connection, ladder, played)


def index_all(connection: sa.Connection) -> None:
    """Fill the tables that are derived from the matches, after a revision has made them anew."""
    serial, last = matches_table.c.serial, 0
    while serials := list(
        connection.scalars(sa.select(serial).where(serial > last).order_by(serial).limit(1000))
    ):
        _index(connection, matches.with_serials(connection, serials))
        last = serials[-1]


def changed_by(connection: sa.Connection, origin: Origin) -> str | None:
    """Return the id of the match on which this command has had its effect, if it has had one."""
    same = commands.c.player == origin.player, commands.c.id == sql.as_json(origin.id)
    return connection.execute(sa.select(commands.c.match).where(*same)).scalar()


def _index(connection: sa.Connection, stored: Sequence[Match]) -> None:
    labels.renew(connection, stored)
    explorer.count(connection, [match for match in stored if match.finished])


def _add_events(connection: sa.Connection, entries: Sequence[Entry]) -> None:
    rows = []
    for entry in entries:
        match = entry.match
        for version, event in enumerate(entry.events, match.version - len(entry.events) + 1):
            rows.append((match.serial, version, match.updated_ms, sql.as_json(event)))
    sql.for_each(
        connection, "INSERT INTO events (match, version, at_ms, body) VALUES (?, ?, ?, ?)", sorted(rows)
    )


def _store_whole(connection: sa.Connection, entries: Sequence[Entry]) -> dict[str, Match]:
    """Store the matches to which more than a move has happened, and return them by id."""
    ended = [entry.match for entry in entries if entry.ends]
    seated = [entry.match for entry in entries if isinstance(entry.events[-1], Created | Joined)]
    rated = ratings.rate(connection, [match for match in ended if match.rated], seated)
    stored = {match.id: match for match in [*(entry.match for entry in entries), *rated]}
    matches.update(connection, [match for match in stored.values() if match.serial])
    new = [entry for entry in entries if not entry.match.serial]
    stored |= {
        match.id: match for match in matches.insert(connection, [stored[each.match.id] for each in new])
    }
    _add_events(connection, [Entry(stored[entry.match.id], entry.events) for entry in new])
    labels.renew(connection, [stored[match.id] for match in (*seated, *ended)])
    return stored
