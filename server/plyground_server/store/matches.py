"""Matches: appending to the log, and reading the row that sums it up."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa

from plyground_games import game_named
from plyground_games.errors import quoted
from plyground_server.match.events import Created, Ended, Event, Joined, Moved, Rematched, opened, rematch_of
from plyground_server.match.model import Bot, Match, Occupant, Offer, Person, Terms
from plyground_server.match.view import state_of
from plyground_server.protocol import CommandId, MatchPage, Note, Rating, Refused, Result
from plyground_server.store import ratings
from plyground_server.store.filters import Filter
from plyground_server.store.schema import commands, events, matches, players


class Origin(NamedTuple):
    """A command that its player marked with an id, and that must take effect only once."""

    player: int
    id: CommandId


class _Details(msgspec.Struct, omit_defaults=True):
    """The fields of a match that have no column. A stored format: a new field needs a default."""

    position_version: int
    turn_started_ms: int
    notes: tuple[Note, ...]
    terms: Terms = Terms()
    rated: bool = False
    ratings: tuple[Rating | None, Rating | None] | None = None
    offers: tuple[Offer, ...] = ()
    declined: tuple[Offer, ...] = ()
    next: str | None = None
    bots: tuple[Bot | None, Bot | None] = (None, None)


_DETAILED = [field for field in _Details.__struct_fields__ if field != "bots"]
_FIRST, _SECOND = players.alias("first"), players.alias("second")
_SELECT = (
    sa.select(matches)
    .add_columns(_FIRST.c.name.label("name1"), _FIRST.c.guest.label("guest1"), _FIRST.c.bot.label("remote1"))
    .add_columns(
        _SECOND.c.name.label("name2"), _SECOND.c.guest.label("guest2"), _SECOND.c.bot.label("remote2")
    )
    .outerjoin(_FIRST, _FIRST.c.id == matches.c.player1)
    .outerjoin(_SECOND, _SECOND.c.id == matches.c.player2)
)
_UPDATE = matches.update().where(matches.c.id == sa.bindparam("match_id"))


def append(
    connection: sa.Connection, match: Match, happened: Sequence[Event], origin: Origin | None
) -> Match:
    """Store the events that brought a match to its present version, and all that goes with them.

    Return the match with its ratings, which only the database knows.
    """
    last = happened[-1]
    if isinstance(last, Created | Joined):
        match = ratings.shown(connection, match)
    elif isinstance(last, Moved | Ended) and match.result and match.rated:
        match = ratings.settled(connection, match)
    elif isinstance(last, Rematched):
        created, joined = rematch_of(match)
        append(connection, opened(last.next, created, [joined], match.updated_ms), [created, joined], None)
    first_version = match.version - len(happened) + 1
    if first_version == 1:
        connection.execute(matches.insert(), _new_row(match, "server"))
    else:
        connection.execute(_UPDATE, _row(match) | {"match_id": match.id})
    log = [
        {"match": match.id, "version": version, "at_ms": match.updated_ms, "body": _json(event)}
        for version, event in enumerate(happened, start=first_version)
    ]
    connection.execute(events.insert(), log)
    if origin:
        connection.execute(
            commands.insert(), {"player": origin.player, "id": _json(origin.id), "match": match.id}
        )
    return match


def add_finished(connection: sa.Connection, finished: Sequence[Match], source: str) -> None:
    """Store matches that were played elsewhere. They have no events."""
    connection.execute(matches.insert(), [_new_row(match, source) for match in finished])


def with_id(connection: sa.Connection, match_id: str) -> Match | None:
    row = connection.execute(_SELECT.where(matches.c.id == match_id)).first()
    return _match(row) if row else None


def required(connection: sa.Connection, match_id: str) -> Match:
    match = with_id(connection, match_id)
    if match is None:
        raise Refused("no_such_match", f"There is no match {quoted(match_id)}.")
    return match


def changed_by(connection: sa.Connection, origin: Origin) -> str | None:
    """Return the id of the match on which this command has had its effect, if it has had one."""
    query = sa.select(commands.c.match).where(
        commands.c.player == origin.player, commands.c.id == _json(origin.id)
    )
    return connection.execute(query).scalar()


def live(connection: sa.Connection) -> list[Match]:
    query = _SELECT.where(matches.c.status.in_(["waiting", "playing"])).order_by(matches.c.serial)
    return [_match(row) for row in connection.execute(query)]


def played(connection: sa.Connection, game: str) -> Iterator[Match]:
    """Yield a game's finished matches on this server, newest first."""
    query = _SELECT.where(matches.c.game == game, matches.c.status == "over", matches.c.source == "server")
    return map(_match, connection.execute(query.order_by(matches.c.serial.desc())))


def page(connection: sa.Connection, wanted: Filter, limit: int, before: int | None, now_ms: int) -> MatchPage:
    """Return listed matches, newest first. Matches that begin meanwhile do not shift the pages."""
    query = _SELECT.where(matches.c.listed, *wanted.conditions(connection))
    if before is not None:
        query = query.where(matches.c.serial < before)
    rows = connection.execute(query.order_by(matches.c.serial.desc()).limit(limit + 1)).all()
    states = tuple(state_of(_match(row), now_ms) for row in rows[:limit])
    return MatchPage(states, next=rows[limit - 1].serial if len(rows) > limit else None)


def _new_row(match: Match, source: str) -> dict[str, Any]:
    return _row(match) | {
        "id": match.id,
        "game": match.position.game.name,
        "source": source,
        "created_ms": match.created_ms,
    }


def _row(match: Match) -> dict[str, Any]:
    bot1, bot2 = (player if isinstance(player, Bot) else None for player in match.players)
    player1, player2 = (player.id if isinstance(player, Person) else None for player in match.players)
    return {
        "status": match.status,
        "listed": match.listed,
        "version": match.version,
        "player1": player1,
        "player2": player2,
        "bot1": bot1 and bot1.spec,
        "bot2": bot2 and bot2.spec,
        "moves": "".join(map(str, match.position.moves)),
        "winner": match.result and match.result.winner,
        "reason": match.result and match.result.reason,
        "updated_ms": match.updated_ms,
        "details": _json(
            _Details(**{field: getattr(match, field) for field in _DETAILED}, bots=(bot1, bot2))
        ),
    }


def _match(row: sa.Row[Any]) -> Match:
    details = msgspec.structs.asdict(msgspec.json.decode(row.details, type=_Details))
    bot1, bot2 = details.pop("bots")
    return Match(
        id=row.id,
        position=game_named(row.game).position(map(int, row.moves)),
        players=(
            bot1 or _person(row.player1, row.name1, row.guest1, row.remote1),
            bot2 or _person(row.player2, row.name2, row.guest2, row.remote2),
        ),
        created_ms=row.created_ms,
        updated_ms=row.updated_ms,
        status=row.status,
        version=row.version,
        listed=row.listed,
        result=Result(row.winner, row.reason) if row.reason else None,
        **details,
    )


def _person(player_id: int | None, name: str, guest: bool, bot: bool) -> Occupant | None:
    return None if player_id is None else Person(player_id, name, guest, bot)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
