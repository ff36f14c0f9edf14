"""From a ladder's stored slots to its results."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import sqlalchemy as sa

from plyground_server.competitions import scoring
from plyground_server.competitions.ladders.grading import score_of
from plyground_server.competitions.ladders.results import Forfeits, Place, Report, Score
from plyground_server.competitions.ladders.statistics import Pairs, fit_ratings
from plyground_server.store import ladder_setups, ladders
from plyground_server.store.ladder_setups import Setup

T = TypeVar("T")


def report_on(connection: sa.Connection, ladder: str) -> Report:
    game, setup, *_ = ladder_setups.stored(connection, ladder)
    scope = ladder_setups.scope_of(connection, ladder, setup)
    names, tallies = sorted(scope.names), ladders.seating_totals(connection, scope)
    number = {name: index for index, name in enumerate(names)}
    pairs = (
        Pairs(number[a], number[b], there / 2, 1 - back / 2, count)
        for a, b, there, back, count in ladders.pair_counts(connection, scope)
    )
    ratings = fit_ratings(
        len(names), pairs, {number[name]: elo for name, elo in setup.anchors.items() if name in number}
    )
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

    scores = {
        name: {
            each: score_of(*crosstable[name][each]) for each in setup.baselines if each in crosstable[name]
        }
        for name in names
        if setup.baselines and name not in setup.baselines
    }
    played = sum(tally.matches for tally in tallies)
    graded = (*(scores if played >= (setup.total or 0) else ()), *setup.left_out) if setup.pass_marks else ()
    return Report(
        scope.ladder,
        matches=played,
        distinct_matches=ladders.distinct_matches(connection, scope),
        capped_moves=sum(tally.capped for tally in tallies),
        first_move_elo=round(ratings.first_move, 1) + 0.0,
        standings=sorted(map(place, names, ratings.elos, ratings.errors), key=lambda each: -each.elo),
        crosstable=crosstable,
        forfeits=forfeits,
        game=game,
        total=setup.total,
        anchors=setup.anchors,
        baselines=setup.baselines,
        scores=scores,
        pass_marks=setup.pass_marks,
        passed={name: _passes(scores.get(name, {}), setup) for name in graded},
        left_out={name: each.reason for name, each in setup.left_out.items()},
    )


def for_the_public(report: Report, pseudonyms: Mapping[str, str]) -> Report:
    """Leave out grades, and reasons, which quote a bot's own errors.

    Sort so that no order gives a name away.
    """

    def shown(name: str) -> str:
        return pseudonyms.get(name, name)

    def renamed(table: Mapping[str, T]) -> dict[str, T]:
        return {shown(name): table[name] for name in sorted(table, key=shown)}

    standings = [replace(each, name=shown(each.name)) for each in report.standings]
    forfeits = [replace(each, name=shown(each.name), reason="") for each in report.forfeits]
    return replace(
        report,
        standings=sorted(standings, key=lambda each: (-each.elo, each.name)),
        crosstable=renamed({name: renamed(row) for name, row in report.crosstable.items()}),
        forfeits=sorted(forfeits, key=lambda each: each.name),
        anchors=renamed(report.anchors),
        scores=renamed(report.scores),
        pass_marks={},
        passed={},
        left_out=dict.fromkeys(renamed(report.left_out), ""),
    )


def _passes(scores: Mapping[str, Score], setup: Setup) -> bool:
    return all(
        name in scores and scores[name].share >= mark - 1e-9 for name, mark in setup.pass_marks.items()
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
