"""Storing what happens to matches: the events, and everything that must be committed with them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from plyground_server.match.events import Created, Event, Joined, Moved, Rematched, opened, rematch_of
from plyground_server.match.model import Match
from plyground_server.protocol import CommandId
from plyground_server.store import explorer, labels, ladders, matches, ratings, sql
from plyground_server.store.schema import commands
from plyground_server.store.schema import matches as matches_table


class Origin(NamedTuple):
    """A command that its player marked with an id, and that must take effect only once."""

    player: int
    id: CommandId


class Entry(NamedTuple):
    """A match, the events that have just brought it to its version, and whether they ended it."""

    match: Match
    events: Sequence[Event]
    origin: Origin | None = None
    ends: bool = False


def append(connection: sa.Connection, entries: Sequence[Entry]) -> list[Match]:
    """Store a group of entries. Return their matches with what only the database knows: serials and ratings.

    Each step takes its rows in sorted order, so that two nodes' groups cannot deadlock.
    """
    asked = len(entries)
    entries = [*entries, *_rematches(entries)]
    # First, since this is where a race is lost.
    _add_events(connection, [entry for entry in entries if entry.match.serial])
    entries = _with_ratings(connection, entries)
    entries = _with_rows(connection, entries)
    once = [
        (each.origin.player, sql.as_json(each.origin.id), each.match.id) for each in entries if each.origin
    ]
    sql.for_each(connection, "INSERT INTO commands (player, id, match) VALUES (?, ?, ?)", sorted(once))
    labels.renew(connection, [entry.match for entry in entries if entry.ends or _seats_someone(entry)])
    explorer.count(connection, [entry.match for entry in entries if entry.ends])
    for entry in entries:
        if entry.ends:
            ladders.count_played(connection, entry.match)
    return [entry.match for entry in entries[:asked]]


def add_finished(connection: sa.Connection, finished: Sequence[Match]) -> None:
    """Store matches that were played elsewhere. They have no events."""
    _index(connection, matches.insert(connection, finished))


def add_ladder_matches(connection: sa.Connection, ladder: str, played: Sequence[ladders.Entry]) -> None:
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


def _rematches(entries: Sequence[Entry]) -> Iterator[Entry]:
    for entry in entries:
        if isinstance(last := entry.events[-1], Rematched):
            created, joined = rematch_of(entry.match)
            match = opened(last.next, created, [joined], entry.match.updated_ms, entry.match.node)
            yield Entry(match, [created, joined])


def _seats_someone(entry: Entry) -> bool:
    return isinstance(entry.events[-1], Created | Joined)


def _add_events(connection: sa.Connection, entries: Sequence[Entry]) -> None:
    rows = [
        (entry.match.serial, version, entry.match.updated_ms, sql.as_json(event))
        for entry in entries
        for version, event in enumerate(entry.events, start=entry.match.version - len(entry.events) + 1)
    ]
    sql.for_each(
        connection, "INSERT INTO events (match, version, at_ms, body) VALUES (?, ?, ?, ?)", sorted(rows)
    )


def _with_ratings(connection: sa.Connection, entries: Sequence[Entry]) -> list[Entry]:
    ended = [entry.match for entry in entries if entry.ends and entry.match.rated]
    begun = [entry.match for entry in entries if _seats_someone(entry)]
    rated = {match.id: match for match in ratings.rate(connection, ended, begun)}
    return [
        entry._replace(match=rated[entry.match.id]) if entry.match.id in rated else entry for entry in entries
    ]


def _with_rows(connection: sa.Connection, entries: Sequence[Entry]) -> list[Entry]:
    moved: list[Match] = []
    changed: list[Match] = []
    for entry in entries:
        if entry.match.serial:
            (moved if isinstance(entry.events[-1], Moved) and not entry.ends else changed).append(entry.match)
    matches.update(connection, moved, changed)
    new = [entry for entry in entries if not entry.match.serial]
    numbered = {
        match.id: entry._replace(match=match)
        for entry, match in zip(new, matches.insert(connection, [entry.match for entry in new]), strict=True)
    }
    _add_events(connection, list(numbered.values()))
    return [numbered.get(entry.match.id, entry) for entry in entries]
