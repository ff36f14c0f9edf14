"""From pairs of matches to ratings with error bars, and to the verdict of a sequential test.

The two matches of an opening are not independent: a lopsided opening gives one win to each side. So
the unit of evidence is the pair, whose points run from 0 to 2 in halves.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int_]
ELO = 400 / math.log(10)
Z_95 = NormalDist().inv_cdf(0.975)
# Wide enough to leave real gaps alone, and there so that winning every match is a finite rating.
PRIOR_SD_ELO = 800.0
FIRST_MOVE_PRIOR_SD_ELO = 200.0
_MOST_STEPS, _PRECISION, _HELD = 100, 1e-8, 1e10


class Pairs(NamedTuple):
    """This many pairs between bots `a` and `b`, in which `a` got these points from seat 1 and seat 2."""

    a: int
    b: int
    as_first: float
    as_second: float
    times: int


@dataclass(frozen=True, slots=True)
class Ratings:
    """Each bot's Elo and half of its 95% interval, against the anchors or else the field's mean."""

    elos: list[float]
    errors: list[float]
    first_move: float


def fit_ratings(bots: int, results: Iterable[Pairs], anchors: Mapping[int, float] | None = None) -> Ratings:
    """Fit all ratings at once (Bradley-Terry, a draw being half a win), with a term for moving first.

    One anchor only shifts the table. Several are held at their ratings, and the others fitted around them.
    """
    anchors = anchors or {}
    origin = float(np.mean(list(anchors.values()))) if anchors else 0.0
    if not bots:
        return Ratings([], [], 0.0)
    table = np.array(list(results), dtype=float).reshape(-1, 5)
    a, b, scores, counts = table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2:4], table[:, 4]
    precision = (ELO / np.append(np.full(bots, PRIOR_SD_ELO), FIRST_MOVE_PRIOR_SD_ELO)) ** 2
    seats, centre = np.array([1.0, -1.0]), np.zeros(bots + 1)
    for bot, elo in anchors.items() if len(anchors) > 1 else ():
        centre[bot], precision[bot] = (elo - origin) / ELO, _HELD

    def loss_at(theta: Floats) -> tuple[float, Floats]:
        """Return the negative log posterior, and each row's expected score from each seat."""
        odds = (theta[a] - theta[b])[:, None] + theta[-1] * seats
        return counts @ (np.logaddexp(0, odds) - scores * odds).sum(1) + precision @ (
            theta - centre
        ) ** 2 / 2, _expected_score(odds)

    # Newton's method. The loss is convex, so a step that is halved often enough always lowers it.
    theta = centre.copy()
    loss, expected = loss_at(theta)
    for _ in range(_MOST_STEPS):
        misses = counts[:, None] * (expected - scores)
        slope = np.bincount(a, misses.sum(1), bots) - np.bincount(b, misses.sum(1), bots)
        gradient = np.append(slope, np.sum(misses @ seats)) + precision * (theta - centre)
        curvature = _outer_sum(a, b, counts[:, None] * expected * (1 - expected), 0, bots + 1) + np.diag(
            precision
        )
        step = np.linalg.solve(curvature, gradient)
        while (tried := loss_at(theta - step))[0] > loss and abs(step).max() > _PRECISION:
            step /= 2
        theta, (loss, expected) = theta - step, tried
        if abs(step).max() <= _PRECISION:
            break
    bread = np.linalg.inv(curvature)
    covariance = (bread @ _meat(a, b, counts, scores, expected, precision) @ bread)[:bots, :bots]
    contrast = np.eye(bots) - (np.eye(bots)[list(anchors)].mean(0) if anchors else 1 / bots)
    errors = Z_95 * ELO * np.sqrt(np.maximum(0, np.diag(contrast @ covariance @ contrast.T)))
    return Ratings((origin + ELO * contrast @ theta[:bots]).tolist(), errors.tolist(), float(ELO * theta[-1]))


def _expected_score(log_odds: Floats | float) -> Floats:
    """The logistic function, in a form that cannot overflow."""
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))


def _meat(
    a: Indices, b: Indices, counts: Floats, scores: Floats, expected: Floats, precision: Floats
) -> Floats:
    """Return the middle of the sandwich estimator, which is how much the pairs really varied.

    A few pairs say little about their own spread, so each bot is lent three that vary as matches do.
    """
    size, miss = len(precision), scores - expected
    pairs_of = np.bincount(a, counts, size) + np.bincount(b, counts, size)
    lent = expected * (1 - expected) * (3 / np.minimum(pairs_of[a], pairs_of[b]))[:, None]
    moments = counts[:, None] * (miss**2 + lent)
    return _outer_sum(a, b, moments, counts * miss[:, 0] * miss[:, 1], size) + np.diag(precision)


def _outer_sum(a: Indices, b: Indices, moments: Floats, cross: Floats | float, size: int) -> Floats:
    """Sum the outer products of the design, given each row's moments for its two seats, and between them."""
    first, second = moments.T
    both, apart, lean = first + second + 2 * cross, first + second - 2 * cross, first - second
    total = np.zeros((size, size))
    for rows, columns, weights in [(a, a, both), (b, b, both), (a, b, -both), (b, a, -both)]:
        np.add.at(total, (rows, columns), weights)
    total[-1] = total[:, -1] = np.bincount(a, lean, size) - np.bincount(b, lean, size)
    total[-1, -1] = apart.sum()
    return total


def log_likelihood_ratio(counts: Sequence[int], elo0: float, elo1: float) -> float:
    """Return the generalised log-likelihood ratio for pair counts, from two losses up to two wins."""
    from scipy.optimize import brentq  # Here, since it would add half a second to the start of every ladder.

    weights = np.maximum(np.array(counts, dtype=float), 1e-3)  # So that either hypothesis stays possible.
    outcomes = np.linspace(0, 1, len(weights))

    def best_log_likelihood(elo: float) -> float:
        """The likeliest distribution with this mean tilts the observed one by 1 / (1 + tilt * gap)."""
        gaps = outcomes - _expected_score(elo / ELO)
        edge = 1 - 1e-13
        tilt = brentq(
            lambda tilt: weights @ (gaps / (1 + tilt * gaps)), -edge / gaps[-1], -edge / gaps[0], xtol=1e-15
        )
        return float(-weights @ np.log1p(tilt * gaps))

    return best_log_likelihood(elo1) - best_log_likelihood(elo0)
