"""Who meets whom: round robin, gauntlet, Swiss, knockout and arena.

Pure, for ladders and tournaments alike.
"""

import math
import random
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple, TypeVar

T = TypeVar("T", int, str)
Pairing = tuple[str, str]
# One repeat costs more than any gaps in points can add up to.
_REPEAT, _POINT = 10**12, 1000
# A large Swiss first tries only opponents this near in the standings.
_NEAR = 24
# Up to this many players, a round is chosen so that the later ones need no repeat either.
_PLANNED_PLAYERS, _PLANS = 20, 30


class Contender(NamedTuple):
    """`met` has the places in the standings of past opponents, once for each meeting.

    `seats` is how many more matches they have had in the first seat than in the second.
    """

    points: float
    met: Sequence[int] = ()
    byes: int = 0
    seats: int = 0


def round_robin(names: Sequence[str]) -> list[Pairing]:
    return list(combinations(names, 2))


def gauntlet(names: Sequence[str]) -> list[Pairing]:
    """The first bot meets each of the others."""
    return [(names[0], name) for name in names[1:]]


def against_each(names: Sequence[str], baselines: Sequence[str]) -> list[Pairing]:
    return [(name, baseline) for name in names for baseline in baselines]


def swiss_rounds(players: int) -> int:
    """Enough rounds to single out a winner, and two more to order the rest."""
    return min(players - 1 + players % 2, math.ceil(math.log2(players)) + 2)


def swiss(standings: Sequence[Contender], later_rounds: int = 0) -> list[tuple[int, int]]:
    """Pair places in the standings, with near points and no repeat that can be avoided.

    One left over has a bye.
    """
    count = len(standings)
    size = count + count % 2  # Meeting the extra one is the bye.
    met = Counter((one, two) for one, each in enumerate(standings) for two in each.met if one < two)
    met.update({(one, count): each.byes for one, each in enumerate(standings) if size > count})

    def cost(one: int, two: int) -> int:
        if two == count:
            return _REPEAT * met[one, two] + _POINT * (count - one)
        high, low = standings[one], standings[two]
        clash = max(0, high.seats * low.seats)
        return _REPEAT * met[one, two] + round(_POINT * ((high.points - low.points) ** 2 + clash)) + two - one

    every = list(combinations(range(size), 2))
    pairs = _matching(size, [(one, two) for one, two in every if two - one <= _NEAR or two == count], cost)
    if any(met[pair] for pair in pairs):
        pairs = _matching(size, every, cost)
    if later_rounds and size <= _PLANNED_PLAYERS:
        pairs = _with_a_future(size, pairs, {pair for pair in every if not met[pair]}, cost, later_rounds)
    return [pair for pair in pairs if pair[1] < count]


def round_robin_round(
    players: Sequence[int], unmet: Collection[tuple[int, int]], number: int
) -> list[tuple[int, int]]:
    """Return a round of the circle method, or after late joins and withdrawals as full a one as there is."""
    turning = len(players) - 1 + len(players) % 2
    places = {player: place for place, player in enumerate(players)}

    def cost(one: int, two: int) -> int:
        return (2 * one if two == turning else one + two) % turning != number % turning

    edges = [(places[one], places[two]) for one, two in unmet]
    return [(players[one], players[two]) for one, two in _matching(len(players), edges, cost)]


def bracket(seeds: Sequence[T]) -> list[T]:
    """Order players, best first, so that neighbours meet and the best meet last."""
    order = [0]
    while len(order) < len(seeds):
        order = [seed for each in order for seed in (each, 2 * len(order) - 1 - each)]
    return [seeds[seed] for seed in order if seed < len(seeds)]


def knockout(in_bracket: Sequence[T], seeds: Sequence[T]) -> list[tuple[T, T | None]]:
    """Pair neighbours. The best seeds get as many byes as leave a power of two for the next round."""
    resting = set(seeds[: 2 ** math.ceil(math.log2(len(seeds))) - len(seeds)])
    playing = [each for each in in_bracket if each not in resting]
    rivals = dict(zip(playing[::2], playing[1::2], strict=True))
    return [(each, rivals.get(each)) for each in in_bracket if each in resting or each in rivals]


def arena(waiting: Sequence[T], avoids: Mapping[T, T | None]) -> list[tuple[T, T]]:
    """Pair neighbours in the standings, but not with whom they avoid."""
    left, pairs = list(waiting), []
    while left:
        one = left.pop(0)
        two = next((each for each in left if avoids.get(one) != each and avoids.get(each) != one), None)
        if two is not None:
            left.remove(two)
            pairs.append((one, two))
    return pairs


def _with_a_future(
    size: int,
    best: list[tuple[int, int]],
    unmet: set[tuple[int, int]],
    cost: Callable[[int, int], int],
    rounds: int,
) -> list[tuple[int, int]]:
    """Return the best round that is found to leave room for this many more with no repeat."""
    rng = random.Random(0)

    def plan(edges: set[tuple[int, int]], count: int) -> list[list[tuple[int, int]]]:
        for _ in range(_PLANS):
            left, planned = set(edges), list[list[tuple[int, int]]]()
            while (
                len(planned) < count
                and 2 * len(pairs := _matching(size, sorted(left), lambda *_: rng.randrange(99))) == size
            ):
                planned.append(pairs)
                left.difference_update(pairs)
            if len(planned) == count:
                return planned
        return []

    if len(unmet) < (rounds + 1) * size // 2 or plan(unmet.difference(best), rounds):
        return best
    return min(plan(unmet, rounds + 1), key=lambda pairs: sum(cost(*pair) for pair in pairs), default=best)


def _matching(
    size: int, edges: Iterable[tuple[int, int]], cost: Callable[[int, int], int]
) -> list[tuple[int, int]]:
    """Return as many pairs as can be, and of those the cheapest."""
    import rustworkx  # Here, so that only a worker loads it.

    costs = [(one, two, cost(one, two)) for one, two in edges]
    ceiling = 1 + max((each for *_, each in costs), default=0)
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(size))
    graph.add_edges_from(costs)
    found = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=lambda each: ceiling - each)
    return sorted((min(pair), max(pair)) for pair in found)
