"""Fit the search on large boards: `python scripts/fit_threats.py [MATCHES]` rewrites its weights.

The search plays itself on 15x15, by the present weights, so a second run refines the first. The evaluation
learns to predict what the search finds some plies on, and the order of moves learns the move that it chooses.

Two kinds of position matter that good play alone would not give: those after a few careless moves, which most
of a search's leaves are, and those with a forced win that is too long for a leaf to see.
"""

import json
import multiprocessing
import random
import sys
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from plyground_ai.deadline import NEVER
from plyground_ai.kernels.threats import patterns, shapes
from plyground_ai.search.threats import ThreatSearch
from plyground_games import Position, game_named

Floats = NDArray[np.float64]
GOMOKU = game_named("tic-tac-toe:columns=15,line=5,rows=15")
PLY, LONGEST_MATCH = 5, 70
# The squared weights are added to each loss with these factors, which keeps rare patterns' weights small.
EVALUATION_RIDGE, ORDER_RIDGE = 15.0, 2.0
TERMS = patterns.terms_by_pattern().astype(float)
THREATS = patterns.values_by_pattern() >> patterns.THREAT_SHIFT


class Example(NamedTuple):
    """For each legal move its two `patterns`, the index of the `chosen` one, and the chance of winning."""

    patterns: NDArray[np.int16]
    chosen: int
    chance: float


def opening(rng: random.Random) -> Position:
    """Return two to six stones near each other, anywhere on the board."""
    row, column = rng.randint(2, 12), rng.randint(2, 12)
    near = [
        move
        for move in GOMOKU.position().legal
        if abs((move - 1) // 15 - row) <= 3 and abs((move - 1) % 15 - column) <= 3
    ]
    return GOMOKU.position(rng.sample(near, rng.randint(2, 6)))


def after_careless_moves(position: Position, rng: random.Random) -> Position:
    for _ in range(rng.randint(1, 2)):
        if not position.outcome:
            ranked = sorted(position.legal, key=ThreatSearch(position).urge, reverse=True)
            position = position.play(rng.choice(ranked[: rng.choice((6, 12, 30))]))
    return position


def example_at(position: Position, rng: random.Random) -> Example | None:
    """Return None where no evaluation is needed."""
    if position.outcome or (search := ThreatSearch(position)).wins_by_fours():
        return None
    choice = search.choose(rng.sample(position.legal, len(position.legal)), PLY, NEVER)
    chance = (1 + float(np.clip(choice.score or 0, -1, 1))) / 2
    return Example(search.patterns().astype(np.int16), position.legal.index(choice.move), chance)


def examples_of_match(seed: int) -> list[Example]:
    rng = random.Random(seed)
    position, examples = opening(rng), []
    while len(position.moves) < LONGEST_MATCH and (example := example_at(position, rng)):
        examples.append(example)
        if 0 < example.chance < 1 and (aside := example_at(after_careless_moves(position, rng), rng)):
            examples.append(aside)
        position = position.play(position.legal[example.chosen])
    return examples


def fit_evaluation(examples: Sequence[Example]) -> Floats:
    """Return the weights for the side that moves and for the other, by logistic regression."""
    quiet = [each for each in examples if THREATS[each.patterns].max() < shapes.UNSTOPPABLE]
    sums = np.array([(TERMS[each.patterns].sum(axis=0) * [[1], [-1]]).ravel() for each in quiet])
    chances, weights = np.array([each.chance for each in quiet]), np.zeros(sums.shape[1])
    for _ in range(12):
        predicted = expit(sums @ weights)
        slope = sums.T @ (predicted - chances) + 2 * EVALUATION_RIDGE * weights
        curvature = (sums.T * predicted * (1 - predicted)) @ sums + 2 * EVALUATION_RIDGE * np.eye(
            len(weights)
        )
        weights -= np.linalg.solve(curvature, slope)
    return weights.reshape(2, -1)


def fit_order(examples: Sequence[Example]) -> Floats:
    """Return the weights for attacking and for blocking, by a softmax over each position's moves."""
    free = [each for each in examples if THREATS[each.patterns].max() < shapes.WINS and each.chance > 0.005]
    own, other = np.concatenate([each.patterns for each in free]).T.astype(np.intp)
    lengths = [len(each.patterns) for each in free]
    starts = np.cumsum([0, *lengths[:-1]])
    chosen = starts + [each.chosen for each in free]

    def loss_and_slope(weights: Floats) -> tuple[float, Floats]:
        attack, block = weights.reshape(2, -1) @ TERMS.T
        urges = attack[own] + block[other]
        totals = np.add.reduceat(odds := np.exp(urges), starts)
        misses = odds / np.repeat(totals, lengths)
        misses[chosen] -= 1
        slope = np.concatenate([np.bincount(each, misses, len(TERMS)) @ TERMS for each in (own, other)])
        loss = np.log(totals).sum() - urges[chosen].sum()
        return loss + ORDER_RIDGE * weights @ weights, slope + 2 * ORDER_RIDGE * weights

    start = np.zeros(2 * TERMS.shape[1])
    fitted = minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", options={"maxiter": 100})
    return np.reshape(fitted.x, (2, -1))


if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool() as pool:
        matches = pool.map(examples_of_match, range(int(sys.argv[1]) if sys.argv[1:] else 1000), 4)
    found = [example for match in matches for example in match]
    moving, waiting = patterns.EVALUATION_UNIT * fit_evaluation(found)
    attack, block = patterns.URGE_UNIT * fit_order(found)
    named = {"waiting": waiting, "moving": moving, "attack": attack, "block": block}
    lines = (f' "{name}": {json.dumps(weights.round(1).tolist())}' for name, weights in named.items())
    patterns.WEIGHTS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    print(f"Fitted to {len(found):,} positions.")
