"""The sequential test: is the first bot better than the second?"""

import math
from dataclasses import dataclass, field

from plyground_server.competitions.ladders.statistics import log_likelihood_ratio

ERROR_RATE = 0.05
BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)


@dataclass(slots=True)
class Sprt:
    """Takes pairs in the order of their openings, so that where it stops does not depend on the workers."""

    new: str
    old: str
    elo0: float
    elo1: float
    counts: list[int] = field(default_factory=lambda: [0] * 5)
    llr: float = 0.0
    _early: dict[int, list[int]] = field(default_factory=dict)

    @property
    def pairs(self) -> int:
        return sum(self.counts)

    @property
    def decided(self) -> bool:
        return abs(self.llr) >= BOUND

    def add(self, opening: int, first: str, half_points: int) -> None:
        """Note one match, with the half points of the bot that moved first."""
        self._early.setdefault(opening, []).append(half_points if first == self.new else 2 - half_points)
        while not self.decided and len(self._early.get(self.pairs, ())) == 2:
            self.counts[sum(self._early.pop(self.pairs))] += 1
            self.llr = log_likelihood_ratio(self.counts, self.elo0, self.elo1)

    @property
    def verdict(self) -> str:
        evidence = f"after {self.pairs} pairs (LLR {self.llr:.2f}, bounds ±{BOUND:.2f})"
        if not self.decided:
            return f"Undecided {evidence}. The same command with more --pairs goes on from here."
        if self.llr > 0:
            by = "better than" if self.elo0 >= 0 else f"no more than {-self.elo0:g} Elo worse than"
            return f"{self.new} is {by} {self.old}: decided {evidence}."
        return f"{self.new} is not better than {self.old} by {self.elo1:g} Elo or more: decided {evidence}."
