"""A ladder's results. Every form of output is made from these values."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from plyground_server.competitions.ladders.statistics import Pairs, fit_ratings
from plyground_server.store import ladders


@dataclass(frozen=True, slots=True)
class Forfeits:
    """One kind of fault, with the reason and the id of one match in which it happened."""

    name: str
    fault: str
    times: int
    reason: str
    match: str


@dataclass(frozen=True, slots=True)
class Place:
    """`error` is half of the 95% interval."""

    name: str
    elo: float
    error: float
    wins: int
    draws: int
    losses: int
    forfeits: int
    ms_per_move: float


@dataclass(frozen=True, slots=True)
class Report:
    """`crosstable[a][b]` is a's wins, draws and losses against b."""

    name: str
    matches: int
    distinct_matches: int
    capped_moves: int
    first_move_elo: float
    standings: list[Place]
    crosstable: dict[str, dict[str, list[int]]]
    forfeits: list[Forfeits]


def report_on(connection: sa.Connection, scope: ladders.Scope, anchor: str | None) -> Report:
    names, tallies = sorted(scope.names), ladders.tallies(connection, scope)
    number = {name: index for index, name in enumerate(names)}
    pairs = (
        Pairs(number[a], number[b], there / 2, 1 - back / 2, count)
        for a, b, there, back, count in ladders.pair_counts(connection, scope)
    )
    ratings = fit_ratings(len(names), pairs, None if anchor is None else number[anchor])
    crosstable, ms_per_move = _crosstable(names, tallies), _ms_per_move(tallies)
    forfeits = [Forfeits(*row) for row in ladders.forfeits(connection, scope)]

    def place(name: str, elo: float, error: float) -> Place:
        wins, draws, losses = (sum(cell[part] for cell in crosstable[name].values()) for part in range(3))
        forfeited = sum(each.times for each in forfeits if each.name == name)
        return Place(
            name,
            round(elo, 1) + 0.0,
            round(error, 1),
            wins,
            draws,
            losses,
            forfeited,
            ms_per_move.get(name, 0.0),
        )

    return Report(
        scope.ladder,
        matches=sum(tally.matches for tally in tallies),
        distinct_matches=ladders.distinct_matches(connection, scope),
        capped_moves=sum(tally.capped for tally in tallies),
        first_move_elo=round(ratings.first_move, 1) + 0.0,
        standings=sorted(map(place, names, ratings.elos, ratings.errors), key=lambda each: -each.elo),
        crosstable=crosstable,
        forfeits=forfeits,
    )


def _crosstable(
    names: Sequence[str], tallies: Sequence[ladders.SeatingTotals]
) -> dict[str, dict[str, list[int]]]:
    table: dict[str, dict[str, list[int]]] = {name: {} for name in names}
    for tally in tallies:
        table[tally.first].setdefault(tally.second, [0, 0, 0])[2 - tally.half_points] += tally.matches
        table[tally.second].setdefault(tally.first, [0, 0, 0])[tally.half_points] += tally.matches
    return table


def _ms_per_move(tallies: Sequence[ladders.SeatingTotals]) -> dict[str, float]:
    seconds: dict[str, float] = {}
    moves = Counter[str]()
    for tally in tallies:
        for name, taken, made in (
            (tally.first, tally.seconds1, tally.moves1),
            (tally.second, tally.seconds2, tally.moves2),
        ):
            seconds[name] = seconds.get(name, 0.0) + taken
            moves[name] += made
    return {name: round(1000 * seconds[name] / made, 2) for name, made in moves.items() if made}
