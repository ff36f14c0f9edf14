"""Ladders: their conditions, their entrants, and a row for each match that counts."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa

from plyground_games.errors import quoted
from plyground_server.match.slot_result import Remark, SlotResult, SlotRow
from plyground_server.protocol import REMOTE, Refused
from plyground_server.store import sql
from plyground_server.store.schema import entrants, ladders, openings, remarks, slots
from plyground_server.store.schema import matches as matches_table

# The other match of a pair.
_BACK = slots.alias("back")


class SeatingTotals(NamedTuple):
    """The matches of one seating with one result: `half_points` are the first seat's."""

    first: str
    second: str
    half_points: int
    matches: int
    seconds1: float
    seconds2: float
    moves1: int
    moves2: int
    capped: int


class Scope(NamedTuple):
    """The part of a ladder that counts: these bots, on the openings below this number."""

    ladder: str
    names: Sequence[str]
    openings: int

    def of(self, table: Any = slots) -> tuple[sa.ColumnElement[bool], ...]:
        seated = table.c.first.in_(self.names), table.c.second.in_(self.names)
        return table.c.ladder == self.ladder, table.c.opening < self.openings, *seated


def conditions_of(connection: sa.Connection, name: str) -> dict[str, object] | None:
    stored = connection.execute(sa.select(ladders.c.conditions).where(ladders.c.name == name)).scalar()
    return None if stored is None else msgspec.json.decode(stored, type=dict[str, object])


def create(
    connection: sa.Connection, name: str, conditions: dict[str, object], now_ms: int, visibility: str
) -> None:
    """Its version begins at the time, and so above that of any deleted ladder of its name."""
    row = {"name": name, "conditions": sql.as_json(conditions), "created_ms": now_ms, "version": now_ms}
    connection.execute(ladders.insert(), row | {"visibility": visibility})


def set_conditions(connection: sa.Connection, name: str, conditions: dict[str, object]) -> None:
    connection.execute(
        ladders.update().where(ladders.c.name == name).values(conditions=sql.as_json(conditions))
    )


def openings_of(connection: sa.Connection, ladder: str) -> dict[int, tuple[int, ...]]:
    rows = connection.execute(
        sa.select(openings.c.number, openings.c.moves).where(openings.c.ladder == ladder)
    )
    return {number: msgspec.json.decode(moves, type=tuple[int, ...]) for number, moves in rows}


def keep_openings(connection: sa.Connection, ladder: str, found: Sequence[tuple[int, ...]]) -> None:
    """Store those that the ladder does not have yet. The empty board needs no row."""
    rows = [
        {"ladder": ladder, "number": number, "moves": sql.as_json(moves)}
        for number, moves in enumerate(found)
        if moves
    ]
    sql.add_new(connection, openings, rows)


def fingerprints(connection: sa.Connection, ladder: str) -> dict[str, str]:
    query = sa.select(entrants.c.name, entrants.c.fingerprint).where(entrants.c.ladder == ladder)
    return dict(connection.execute(query).all())


def enter(connection: sa.Connection, ladder: str, name: str, spec: str, fingerprint: str) -> None:
    """Enter a bot anew, in place of any of that name."""
    withdraw(connection, ladder, name)
    connection.execute(
        entrants.insert(), {"ladder": ladder, "name": name, "spec": spec, "fingerprint": fingerprint}
    )


def withdraw(connection: sa.Connection, ladder: str, name: str) -> None:
    """Its matches stop counting, but stay in the history."""
    touch(connection, ladder)
    connection.execute(
        slots.delete().where(slots.c.ladder == ladder, (slots.c.first == name) | (slots.c.second == name))
    )
    connection.execute(entrants.delete().where(entrants.c.ladder == ladder, entrants.c.name == name))


def withdraw_connected_bot(connection: sa.Connection, name: str) -> None:
    """Withdraw it from every standing ladder."""
    its = entrants.c.name == name, entrants.c.spec == REMOTE
    for ladder in list(connection.scalars(sa.select(entrants.c.ladder).where(*its))):
        withdraw(connection, ladder, name)


def add(connection: sa.Connection, ladder: str, entries: Sequence[SlotResult]) -> None:
    """Count stored matches. The key of `slots` refuses one that was played before."""
    touch(connection, ladder)
    connection.execute(slots.insert(), [{"ladder": ladder, **entry.row._asdict()} for entry in entries])
    said = [{"match": each.match.id, "body": sql.as_json(each.remarks)} for each in entries if each.remarks]
    if said:
        connection.execute(remarks.insert(), said)
    for key, doubt in {key: doubt for entry in entries for key, doubt in entry.doubts}.items():
        its = entrants.c.ladder == ladder, entrants.c.name == key, entrants.c.doubt.is_(None)
        connection.execute(entrants.update().where(*its).values(doubt=doubt))


def versions(connection: sa.Connection, most: int, *, sees_private: bool = False) -> dict[str, int]:
    """Return the newest ladders, each with a number that rises whenever its results change."""
    query = sa.select(ladders.c.name, ladders.c.version).order_by(ladders.c.created_ms.desc()).limit(most)
    return dict(
        connection.execute(query if sees_private else query.where(ladders.c.visibility != "private")).all()
    )


def version_of(connection: sa.Connection, ladder: str) -> int:
    version: int | None = connection.scalar(sa.select(ladders.c.version).where(ladders.c.name == ladder))
    if version is None:
        raise Refused("not_found", f"There is no ladder {quoted(ladder)}.")
    return version


def set_fingerprint(connection: sa.Connection, ladder: str, name: str, fingerprint: str) -> None:
    its = entrants.c.ladder == ladder, entrants.c.name == name
    connection.execute(entrants.update().where(*its).values(fingerprint=fingerprint))


def counted(connection: sa.Connection, scope: Scope) -> Iterator[SlotRow]:
    query = (
        sa.select(*slots.c[SlotRow._fields]).where(*scope.of()).order_by(slots.c.opening, *slots.primary_key)
    )
    return map(SlotRow._make, connection.execute(query))


def played_by(connection: sa.Connection, scope: Scope, name: str) -> list[SlotRow]:
    """Each seat has a query of its own, so that both can use the table's key."""
    query = sa.select(*slots.c[SlotRow._fields]).where(
        slots.c.ladder == scope.ladder, slots.c.opening < scope.openings
    )
    seatings = (slots.c.first, slots.c.second), (slots.c.second, slots.c.first)
    return [
        SlotRow._make(row)
        for own, rival in seatings
        for row in connection.execute(query.where(own == name, rival.in_(scope.names)))
    ]


def played(connection: sa.Connection, ladder: str, first: str, second: str) -> dict[int, int]:
    """Return the first seat's half points for each opening that this seating has played."""
    seating = slots.c.ladder == ladder, slots.c.first == first, slots.c.second == second
    return dict(connection.execute(sa.select(slots.c.opening, slots.c.half_points).where(*seating)).all())


def seating_totals(connection: sa.Connection, scope: Scope) -> list[SeatingTotals]:
    key = slots.c.first, slots.c.second, slots.c.half_points
    sums = (sa.func.sum(slots.c[name]) for name in SeatingTotals._fields[4:])
    query = sa.select(*key, sa.func.count(), *sums).where(*scope.of()).group_by(*key).order_by(*key)
    return [SeatingTotals(*row) for row in connection.execute(query)]


def pair_counts(connection: sa.Connection, scope: Scope) -> Iterable[tuple[str, str, int, int, int]]:
    """Yield two bots, the first seat's half points in each seating, and how many whole pairs went so."""
    key = slots.c.first, slots.c.second, slots.c.half_points, _BACK.c.half_points
    return connection.execute(_pairs(scope, *key, sa.func.count()).group_by(*key).order_by(*key))


def played_pairs(
    connection: sa.Connection, scope: Scope
) -> Iterable[tuple[str, str, int, int, int, str, str]]:
    """Yield each whole pair: two bots, its opening, each seating's half points, and then each one's moves."""
    there, back = matches_table.alias(), matches_table.alias()
    columns = slots.c.first, slots.c.second, slots.c.opening, slots.c.half_points, _BACK.c.half_points
    query = _pairs(scope, *columns, there.c.moves, back.c.moves)
    query = query.join(there, there.c.id == slots.c.match).join(back, back.c.id == _BACK.c.match)
    return connection.execute(query.order_by(*slots.primary_key))


def played_matches(connection: sa.Connection, scope: Scope) -> Iterable[tuple[str, int, int, str]]:
    """Yield each match's first bot, its opening, that bot's half points, and its moves."""
    columns = slots.c.first, slots.c.opening, slots.c.half_points, matches_table.c.moves
    return connection.execute(sa.select(*columns).join(matches_table).where(*scope.of()))


def _pairs(scope: Scope, *columns: sa.ColumnElement[Any]) -> sa.Select[*tuple[Any, ...]]:
    returned = sa.and_(
        _BACK.c.ladder == slots.c.ladder,
        _BACK.c.first == slots.c.second,
        _BACK.c.second == slots.c.first,
        _BACK.c.opening == slots.c.opening,
    )
    query = sa.select(*columns).select_from(slots).join(_BACK, returned)
    return query.where(*scope.of(), slots.c.first < slots.c.second)


def distinct_matches(connection: sa.Connection, scope: Scope) -> int:
    query = sa.select(sa.func.count(matches_table.c.moves.distinct())).select_from(slots.join(matches_table))
    return connection.execute(query.where(*scope.of())).scalar_one()


def forfeits(connection: sa.Connection, scope: Scope) -> Iterable[tuple[str, str, int, str, str]]:
    """Yield each bot and kind of fault, how often it happened, and the reason and id of one such match."""
    loser = sa.case((slots.c.half_points == 0, slots.c.first), else_=slots.c.second).label("loser")
    groups = sa.select(
        loser,
        matches_table.c.reason,
        sa.func.count().label("times"),
        sa.func.min(slots.c.match).label("example"),
    )
    found = (
        groups.join(matches_table)
        .where(*scope.of(), slots.c.forfeit.is_not(None))
        .group_by(loser, matches_table.c.reason)
        .subquery()
    )
    query = sa.select(found.c.loser, found.c.reason, found.c.times, slots.c.forfeit, slots.c.match)
    return connection.execute(query.join(slots, slots.c.match == found.c.example).order_by(found.c.loser))


def remarks_on(connection: sa.Connection, match_id: str) -> list[Remark]:
    body = connection.execute(sa.select(remarks.c.body).where(remarks.c.match == match_id)).scalar()
    return msgspec.json.decode(body, type=list[Remark]) if body else []


def touch(connection: sa.Connection, ladder: str) -> None:
    """Raise a ladder's version."""
    connection.execute(ladders.update().where(ladders.c.name == ladder).values(version=ladders.c.version + 1))
