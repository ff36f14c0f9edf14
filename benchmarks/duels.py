"""Two bots over paired openings: each opening is played from both seats."""

import math
import random
import statistics
from dataclasses import dataclass, replace
from functools import cache

from benchmarks.reference import CONNECT_FOUR
from plyground_ai import choose
from plyground_ai.bots.spec import parse_bot
from plyground_ai.search.solver import solver_for
from plyground_games import Position

OPENING_PLIES = 6
MAX_IMBALANCE = 2


@dataclass(frozen=True)
class Estimate:
    """A mean, and half the width of its 95% interval."""

    mean: float
    error: float

    @classmethod
    def of(cls, samples: list[float]) -> "Estimate":
        return cls(statistics.fmean(samples), 1.96 * statistics.stdev(samples) / math.sqrt(len(samples)))

    def __str__(self) -> str:
        return f"{100 * self.mean:.1f} ± {100 * self.error:.1f}"


@cache
def openings(count: int) -> list[Position]:
    """Return distinct random openings that are drawn, or won only with the last discs."""
    rng, solver, found = random.Random(0), solver_for(CONNECT_FOUR), {}
    while len(found) < count:
        position = CONNECT_FOUR.position(rng.choices(range(1, 8), k=OPENING_PLIES))
        if abs(solver.score(position)) <= MAX_IMBALANCE:
            found[min(position.rows, tuple(row[::-1] for row in position.rows))] = position
    return list(found.values())


def play_out(position: Position, first: str, second: str, seed: int) -> Position:
    bots = [replace(parse_bot(bot), seed=2 * seed + seat) for seat, bot in enumerate((first, second))]
    while not position.outcome:
        position = position.play(choose(bots[position.turn - 1], position).move)
    return position


def points(end: Position, seat: int) -> float:
    return 0.5 if end.outcome.winner is None else float(end.outcome.winner == seat)


def duel(bot: str, rival: str, pairs: int) -> list[float]:
    """Return the bot's share of the points in each pair of matches."""
    return [
        (points(play_out(opening, bot, rival, seed), 1) + points(play_out(opening, rival, bot, seed), 2)) / 2
        for seed, opening in enumerate(openings(pairs))
    ]
