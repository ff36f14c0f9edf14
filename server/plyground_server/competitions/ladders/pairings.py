"""Pairing formats: round robin, gauntlet and Swiss."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

from plyground_server.store.ladders import SeatingTotals

Pairing = tuple[str, str]


def round_robin(names: Sequence[str]) -> list[Pairing]:
    return list(combinations(names, 2))


def gauntlet(names: Sequence[str]) -> list[Pairing]:
    """The first bot meets each of the others."""
    return [(names[0], name) for name in names[1:]]


def swiss_rounds(bots: int) -> int:
    """Enough rounds to single out a winner, and two more to order the rest."""
    return min(bots - 1 + bots % 2, math.ceil(math.log2(bots)) + 2)


def swiss(names: Sequence[str], so_far: Iterable[SeatingTotals]) -> list[Pairing]:
    """Pair neighbours in the standings who have met least. With an odd number, a low one sits out."""
    points, matches, met = Counter[str](), Counter[str](), Counter[frozenset[str]]()
    for tally in so_far:
        for name, half_points in ((tally.first, tally.half_points), (tally.second, 2 - tally.half_points)):
            points[name] += half_points * tally.matches
            matches[name] += tally.matches
        met[frozenset((tally.first, tally.second))] += tally.matches
    # By the mean, so that sitting out neither helps nor hurts.
    waiting = sorted(names, key=lambda name: -points[name] / matches[name] if matches[name] else -1)
    if len(waiting) % 2:
        waiting.remove(max(reversed(waiting), key=lambda name: matches[name]))
    pairings = []
    while waiting:
        top = waiting.pop(0)
        rival = min(waiting, key=lambda name: met[frozenset((top, name))])
        waiting.remove(rival)
        pairings.append((top, rival))
    return pairings
