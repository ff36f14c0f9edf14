"""Pairing formats: round robin, gauntlet and Swiss. Pure."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations

from plyground_server.competitions.scoring import Meetings, crosstable, totals

Pairing = tuple[str, str]


def round_robin(names: Sequence[str]) -> list[Pairing]:
    return list(combinations(names, 2))


def gauntlet(names: Sequence[str]) -> list[Pairing]:
    """The first bot meets each of the others."""
    return [(names[0], name) for name in names[1:]]


def against_each(names: Sequence[str], baselines: Sequence[str]) -> list[Pairing]:
    return [(name, baseline) for name in names for baseline in baselines]


def swiss_rounds(bots: int) -> int:
    """Enough rounds to single out a winner, and two more to order the rest."""
    return min(bots - 1 + bots % 2, math.ceil(math.log2(bots)) + 2)


def swiss(names: Sequence[str], so_far: Iterable[Meetings]) -> list[Pairing]:
    """Pair neighbours in the standings who have met least. With an odd number, a low one sits out."""
    table = crosstable(names, so_far)
    scores = {name: totals(row) for name, row in table.items()}

    def mean_points(name: str) -> float:
        """By the mean, so that sitting out neither helps nor hurts."""
        wins, draws, _ = scores[name]
        return (wins + draws / 2) / sum(scores[name]) if any(scores[name]) else 0.5

    waiting = sorted(names, key=lambda name: -mean_points(name))
    if len(waiting) % 2:
        waiting.remove(max(reversed(waiting), key=lambda name: sum(scores[name])))
    pairings = []
    while waiting:
        top = waiting.pop(0)
        rival = min(waiting, key=lambda name: sum(table[top].get(name, ())))
        waiting.remove(rival)
        pairings.append((top, rival))
    return pairings
