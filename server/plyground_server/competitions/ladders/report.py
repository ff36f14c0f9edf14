"""From a ladder's stored slots to its results."""

from collections import Counter
from collections.abc import Sequence

import sqlalchemy as sa

from plyground_server.competitions import scoring
from plyground_server.competitions.ladders.results import Forfeits, Place, Report
from plyground_server.competitions.ladders.statistics import Pairs, fit_ratings
from plyground_server.store import ladders


def report_on(connection: sa.Connection, scope: ladders.Scope, anchor: str | None) -> Report:
    names, tallies = sorted(scope.names), ladders.seating_totals(connection, scope)
    number = {name: index for index, name in enumerate(names)}
    pairs = (
        Pairs(number[a], number[b], there / 2, 1 - back / 2, count)
        for a, b, there, back, count in ladders.pair_counts(connection, scope)
    )
    ratings = fit_ratings(len(names), pairs, None if anchor is None else number[anchor])
    crosstable, ms_per_move = scoring.crosstable(names, tallies), _ms_per_move(tallies)
    forfeits = [Forfeits(*row) for row in ladders.forfeits(connection, scope)]

    def place(name: str, elo: float, error: float) -> Place:
        wins, draws, losses = scoring.totals(crosstable[name])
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
