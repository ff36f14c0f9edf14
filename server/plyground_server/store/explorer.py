"""The explorer: how often each move was played from each position, and how those matches ended."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

import sqlalchemy as sa

from plyground_games import Position, Seat
from plyground_games.rules import SEATS, other
from plyground_games.symmetry import keyed_choices, keyed_moves
from plyground_server.match.model import Match
from plyground_server.protocol import Continuation, Explored, Tally
from plyground_server.store import sql
from plyground_server.store.schema import continuations

_COUNTS = Tally.__struct_fields__
_ADD = (
    f"INSERT INTO continuations (position, move, by_bot, {', '.join(_COUNTS)}) VALUES (?, ?, ?, ?, ?, ?, ?) "
    "ON CONFLICT (position, move, by_bot) DO UPDATE SET "
    + ", ".join(f"{name} = continuations.{name} + excluded.{name}" for name in _COUNTS)
)


def count(connection: sa.Connection, finished: Sequence[Match], times: int = 1) -> None:
    """Add matches that have just ended, unless called off. Moves set on the board are nobody's choice."""
    added: dict[tuple[bytes, int, bool], list[int]] = defaultdict(lambda: [0] * len(_COUNTS))
    for match in (each for each in finished if each.was_played and each.listed):
        sides = [(match.is_bot(seat), _column(match, seat)) for seat in SEATS]
        keyed = enumerate(keyed_moves(match.position.game, match.position.moves))
        for ply, (position, move) in islice(keyed, len(match.terms.moves), None):
            by_bot, column = sides[ply % 2]
            added[position, move, by_bot][column] += times
    sql.for_each(connection, _ADD, [(*key, *added[key]) for key in sorted(added)])


def discount(connection: sa.Connection, finished: Sequence[Match]) -> None:
    """Take out matches that are being deleted, and the rows that held nothing else."""
    count(connection, finished, times=-1)
    keys = {key for match in finished for key, _ in keyed_moves(match.position.game, match.position.moves)}
    is_empty = (continuations.c[name] == 0 for name in _COUNTS)
    sql.among(
        connection,
        continuations.delete().where(continuations.c.position.in_(sql.GIVEN), *is_empty),
        sorted(keys),
    )


def explore(connection: sa.Connection, position: Position) -> Explored:
    choices = keyed_choices(position)
    query = continuations.select().where(continuations.c.position.in_({key for key, _ in choices}))
    tallies = {(move, by_bot): Tally(*counts) for _, move, by_bot, *counts in connection.execute(query)}
    found = [
        Continuation(
            first, tuple(rest), tallies.get((seen, False), Tally()), tallies.get((seen, True), Tally())
        )
        for (_, seen), (first, *rest) in choices.items()
    ]
    found.sort(key=lambda each: -each.people.played - each.bots.played)
    return Explored(position.game.name, position.moves, tuple(found))


def _column(match: Match, seat: Seat) -> int:
    names = {seat: "wins", None: "draws", other(seat): "losses"}
    return _COUNTS.index(names[match.result.winner] if match.result else "unfinished")
