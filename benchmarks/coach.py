"""The coach and the puzzles on people's own matches: `python -m benchmarks.coach`.

Each reason is checked again by a plain search. Each puzzle is rated by a model that has not seen its match.
"""

from collections import Counter
from itertools import pairwise

import numpy as np

from benchmarks.reference import CONNECT_FOUR, human_matches, human_records
from plyground_ai import analyze
from plyground_ai.human.fitting import FOLDS, Choices, accounts_of, decisions_in, fit_model
from plyground_ai.human.model import model_for
from plyground_ai.puzzles.mining import Miner
from tests.ai.reasons import check_reason

BANDS = (0, 1100, 1400, 1700, 2000, 3001)


def reasons() -> None:
    counts, kinds, moments = Counter(), Counter(), []
    for end in human_matches():
        analysis = analyze(end)
        moments.append(min(3, len(analysis.moments)))
        for ply in analysis.plies:
            counts[
                "short" if ply.lesson else "deep" if ply.mark == "blunder" else "fine", bool(ply.reason)
            ] += 1
            if ply.reason:
                check_reason(CONNECT_FOUR.position(end.moves[: ply.ply - 1]), ply)
                kinds[ply.reason.kind] += 1
    for kind in ("short", "deep"):
        print(
            f"{kind} mistakes with a reason: {counts[kind, True]:,} of "
            f"{counts[kind, True] + counts[kind, False]:,}"
        )
    print(dict(kinds.most_common()), f"moments a match: {np.mean(moments):.1f}")


def attempts(miner: Miner, matches) -> list[tuple[int, bool]]:
    """Return each puzzle that a person met, by its rating, and whether they left its line before the
    opponent did.
    """
    found = []
    for moves, by_person in matches:
        for puzzle in miner.in_match(moves):
            if by_person(len(puzzle.moves)):
                played = zip(moves[len(puzzle.moves) :], puzzle.solution, strict=False)
                found.append(
                    (
                        puzzle.rating,
                        next((step for step, (one, two) in enumerate(played) if one != two), 1) % 2 == 0,
                    )
                )
    return found


def matches_in(records):
    decisions, matches = decisions_in(records), {}
    for each in decisions:
        matches.setdefault(each.match, {})[len(each.position.moves)] = (*each.position.moves, each.move)
    return decisions, {number: (plies[max(plies)], plies.__contains__) for number, plies in matches.items()}


def report(label: str, found: list[tuple[int, bool]]) -> None:
    bands = [[failed for rating, failed in found if low <= rating < high] for low, high in pairwise(BANDS)]
    print(
        label,
        *(
            f"from {low}: {np.mean(band):.0%} of {len(band)}"
            for low, band in zip(BANDS, bands, strict=False)
            if band
        ),
        sep="; ",
    )


def puzzles() -> None:
    decisions, matches = matches_in(human_records(CONNECT_FOUR))
    choices, accounts, found = Choices.of(CONNECT_FOUR, decisions), accounts_of(decisions), []
    for fold in range(FOLDS):
        train = np.array([each.match % FOLDS != fold for each in decisions])
        miner = Miner(CONNECT_FOUR, fit_model(CONNECT_FOUR, choices[train], accounts[train]).people())
        found += attempts(miner, [match for number, match in matches.items() if number % FOLDS == fold])
    report("failed, held out by match", found)
    _, rated = matches_in(human_records(CONNECT_FOUR, "connect-four-rated"))
    report(
        "failed, on another site",
        attempts(Miner(CONNECT_FOUR, model_for(CONNECT_FOUR).people()), rated.values()),
    )


if __name__ == "__main__":
    reasons()
    puzzles()
