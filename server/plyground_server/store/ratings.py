"""Ratings: one for each player and game, changed in the transaction that stores a result."""

from typing import Any

import sqlalchemy as sa
from msgspec.structs import replace

from plyground_games import Seat
from plyground_games.rules import SEATS, other
from plyground_server.glicko import PROVISIONAL_DEVIATION, Glicko
from plyground_server.match.model import Match, Occupant, Person
from plyground_server.match.view import player_of
from plyground_server.protocol import REMOTE, Leaderboard, Player, Profile, Rating, Standing
from plyground_server.store import players
from plyground_server.store.schema import players as players_table
from plyground_server.store.schema import ratings

LEADERS = 100
_DAY_MS = 86_400_000
_BOT = "bot:"


def current(connection: sa.Connection, occupant: Occupant, game: str, now_ms: int) -> Glicko:
    row = connection.execute(ratings.select().where(*_key(occupant, game))).first()
    return _glicko(row, now_ms) if row else Glicko()


def shown(connection: sa.Connection, match: Match) -> Match:
    """Return the match with its players' ratings as they stand."""

    def rating(occupant: Occupant | None) -> Rating | None:
        if occupant is None or not (isinstance(occupant, Person) or occupant.rated_as):
            return None
        glicko = current(connection, occupant, match.position.game.name, match.updated_ms)
        return Rating(round(glicko.rating), glicko.provisional)

    return replace(match, ratings=(rating(match.players[0]), rating(match.players[1])))


def settled(connection: sa.Connection, match: Match) -> Match:
    """Rate a match that has just ended, as one rating period, and return it with the changes."""
    game, changes = match.position.game.name, []
    occupants = {seat: occupant for seat in SEATS if (occupant := match.occupant(seat))}
    before = {seat: current(connection, occupants[seat], game, match.updated_ms) for seat in SEATS}
    for seat in SEATS:
        score = _score(match, seat)
        after = before[seat].after([(before[other(seat)], score)])
        _save(connection, occupants[seat], game, after, score, match.updated_ms)
        was = round(before[seat].rating)
        changes.append(Rating(was, before[seat].provisional, round(after.rating) - was))
    return replace(match, ratings=(changes[0], changes[1]))


def leaderboard(connection: sa.Connection, game: str, now_ms: int) -> Leaderboard:
    """Return the best named players and the best bots. Provisional ratings come after the others."""
    order = (ratings.c.deviation > PROVISIONAL_DEVIATION, ratings.c.rating.desc())
    best = ratings.select().where(ratings.c.game == game).order_by(*order).limit(LEADERS)
    people = best.add_columns(players_table.c.name, players_table.c.bot).join(players_table)
    people = people.where(~players_table.c.guest, ~players_table.c.banned)
    bots = [
        (row.subject.removeprefix(_BOT), row)
        for row in connection.execute(best.where(ratings.c.player.is_(None)))
    ]
    return Leaderboard(
        tuple(
            _standing(Player(row.name, bot=REMOTE if row.bot else None), row, now_ms)
            for row in connection.execute(people)
        ),
        tuple(_standing(Player(spec, bot=spec), row, now_ms) for spec, row in bots),
    )


def profile(connection: sa.Connection, name: str, now_ms: int) -> Profile:
    account = players.named(connection, name)
    player = player_of(account.person)
    rows = connection.execute(ratings.select().where(ratings.c.subject == _subject(account.person)))
    return Profile(
        player, account.created_ms, account.banned, tuple(_standing(player, row, now_ms) for row in rows)
    )


def _score(match: Match, seat: Seat) -> float:
    assert match.result is not None
    return 0.5 if match.result.winner is None else float(match.result.winner == seat)


def _save(
    connection: sa.Connection, occupant: Occupant, game: str, new: Glicko, score: float, now_ms: int
) -> None:
    values = {
        "rating": new.rating,
        "deviation": new.deviation,
        "volatility": new.volatility,
        "updated_ms": now_ms,
    }
    tally = {"wins": int(score == 1), "draws": int(score == 0.5), "losses": int(score == 0)}
    added = {column: ratings.c[column] + count for column, count in tally.items()}
    if not connection.execute(
        ratings.update().where(*_key(occupant, game)).values(**values, **added)
    ).rowcount:
        player_id = occupant.id if isinstance(occupant, Person) else None
        key = {"subject": _subject(occupant), "game": game, "player": player_id}
        connection.execute(ratings.insert().values(**key, **values, **tally))


def _subject(occupant: Occupant) -> str:
    return f"player:{occupant.id}" if isinstance(occupant, Person) else f"{_BOT}{occupant.rated_as}"


def _key(occupant: Occupant, game: str) -> tuple[sa.ColumnElement[bool], ...]:
    return ratings.c.subject == _subject(occupant), ratings.c.game == game


def _glicko(row: sa.Row[Any], now_ms: int) -> Glicko:
    return Glicko(row.rating, row.deviation, row.volatility).rested((now_ms - row.updated_ms) / _DAY_MS)


def _standing(player: Player, row: sa.Row[Any], now_ms: int) -> Standing:
    glicko = _glicko(row, now_ms)
    rating, deviation = round(glicko.rating), round(glicko.deviation)
    return Standing(player, row.game, rating, deviation, glicko.provisional, row.wins, row.draws, row.losses)
