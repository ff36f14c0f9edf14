"""Storing what happens to matches: the events, and everything that must be committed with them."""

from collections.abc import Iterator, Sequence

import sqlalchemy as sa
from msgspec import Struct
from msgspec.structs import replace

from plyground_server.match.events import Created, Event, Joined, Moved, TookBack
from plyground_server.match.model import Match, Origin
from plyground_server.match.slot_result import SlotResult
from plyground_server.ratings.rated_results import verdicts_in
from plyground_server.store import (
    commands,
    deadlines,
    events,
    explorer,
    labels,
    ladder_setups,
    ladders,
    matches,
    ratings,
    slots,
)
from plyground_server.store.schema import labels as labels_table
from plyground_server.store.schema import matches as matches_table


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
        is_plain = type(entry.events[-1]) is Moved and not (entry.ends or entry.match.terms.days)
        (moves if is_plain else others).append(entry)
    others += [entry.sequel for entry in others if entry.sequel]
    # 1. The events, since this is where a race is lost.
    events.add_moves(connection, [(each.match, each.events[-1], each.origin) for each in moves])
    commands.refuse_known(connection, [each.origin for each in moves if each.origin])
    if not others:
        return [entry.match for entry in entries]
    events.add(connection, [(each.match, each.events) for each in others if each.match.serial])
    # 2. The rows of the matches to which more than a move has happened.
    stored = _store_whole(connection, others)
    ended = [stored[entry.match.id] for entry in others if entry.ends]
    commands.add(connection, [(each.origin, each.match) for each in others if each.origin])
    commands.take_over(connection, ended)
    # 3. The explorer, since every result changes the same few rows, and other nodes then wait for us.
    explorer.count(connection, ended)
    # 4. The ladders for which any of them were played.
    for match in ended:
        slots.count_live_match(connection, match)
    return [stored.get(entry.match.id, entry.match) for entry in entries]


def add_finished(connection: sa.Connection, finished: Sequence[Match]) -> None:
    """Store matches that were played elsewhere. They have no events."""
    _index(connection, matches.insert(connection, finished))


def add_ladder_matches(connection: sa.Connection, ladder: str, played: Sequence[SlotResult]) -> None:
    """Those of a private ladder are not `listed`, which keeps them out of the explorer for good."""
    is_listed = ladder_setups.visibility_of(connection, ladder) != "private"
    add_finished(connection, [replace(entry.match, listed=is_listed) for entry in played])
    ladders.add(connection, ladder, played)


def index_all(connection: sa.Connection) -> None:
    """Fill the tables that are derived from the matches, after a revision has made them anew."""
    for batch in _batches(connection):
        _index(connection, batch)


def label_ladder_matches(connection: sa.Connection) -> None:
    """Give labels to the ladders' matches from which a revision has taken them."""
    row, its = matches_table.c, labels_table.c
    is_labelled = sa.exists().where(
        its.label == labels.EVERY, its.created_ms == row.created_ms, its.match == row.serial
    )
    for batch in _batches(connection, row.source == "ladder", ~is_labelled):
        labels.renew(connection, batch)


def _batches(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> Iterator[list[Match]]:
    serial, last = matches_table.c.serial, 0
    query = sa.select(serial).where(*conditions).order_by(serial).limit(1000)
    while serials := list(connection.scalars(query.where(serial > last))):
        yield matches.with_serials(connection, serials)
        last = serials[-1]


def _index(connection: sa.Connection, stored: Sequence[Match]) -> None:
    labels.renew(connection, stored)
    explorer.count(connection, [match for match in stored if match.finished])


def _store_whole(connection: sa.Connection, entries: Sequence[Entry]) -> dict[str, Match]:
    """Write these matches' rows, ratings and labels, and return them by id."""
    ended = [entry.match for entry in entries if entry.ends]
    seated = [entry.match for entry in entries if isinstance(entry.events[-1], Created | Joined)]
    decided = verdicts_in((entry.match, entry.events[-1], entry.ends) for entry in entries)
    rated = ratings.update(connection, decided, seated)
    stored = {match.id: match for match in [*(entry.match for entry in entries), *rated]}
    matches.update(connection, [match for match in stored.values() if match.serial])
    new = [entry for entry in entries if not entry.match.serial]
    stored |= {
        match.id: match for match in matches.insert(connection, [stored[each.match.id] for each in new])
    }
    events.add(connection, [(stored[entry.match.id], entry.events) for entry in new])
    labels.renew(connection, [stored[match.id] for match in (*seated, *ended)])
    if by_days := [entry for entry in entries if entry.match.terms.days]:
        deadlines.restart(connection, [stored[each.match.id] for each in by_days if _begins_a_wait(each)])
        deadlines.touch(connection, [stored[each.match.id] for each in by_days if not _begins_a_wait(each)])
    return stored


def _begins_a_wait(entry: Entry) -> bool:
    return isinstance(entry.events[-1], Created | Joined | Moved | TookBack) and not entry.ends
