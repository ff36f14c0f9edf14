"""The next round of a Swiss, a round robin or a knockout. Pure."""

import math
from collections import Counter, defaultdict
from itertools import combinations

from plyground_server.competitions import pairings
from plyground_server.competitions.tournaments.model import Tournament
from plyground_server.competitions.tournaments.standings import is_knocked_out, ranked, tiebreaks

# Two entrants, or one who has a bye.
Draw = list[tuple[int, int | None]]


def is_complete(tournament: Tournament) -> bool:
    """Whether no round follows the one that has just ended."""
    if len(_remaining(tournament)) < 2:
        return True
    if tournament.rules.format == "round-robin":
        return not _unmet(tournament, _remaining(tournament))
    return tournament.rules.format == "swiss" and tournament.round >= (tournament.rounds or 0)


def expected_rounds(tournament: Tournament) -> int | None:
    """Return how many rounds there will be, if all who are in it now play on."""
    count = len(remaining := _remaining(tournament))
    if tournament.rules.format == "swiss":
        return tournament.rounds or tournament.rules.rounds or pairings.swiss_rounds(max(2, count))
    if tournament.rules.format == "knockout":
        contested = sum(
            set(tournament.pairings[number].players).issubset(remaining) for number in tournament.unfinished()
        )
        return tournament.round + math.ceil(math.log2(max(1, count - contested)))
    if tournament.rules.format == "round-robin":
        unmet = _unmet(tournament, remaining)
        most = max(Counter(each for pair in unmet for each in pair).values(), default=0)
        return tournament.round + max(most, math.ceil(len(unmet) / max(1, count // 2)))
    return None


def draw(tournament: Tournament) -> Draw:
    """Return the next round. A large Swiss takes a while, so this runs in a worker."""
    return {"swiss": _swiss, "round-robin": _round_robin, "knockout": _knockout}[tournament.rules.format](
        tournament
    )


def _remaining(tournament: Tournament) -> list[int]:
    entrants = enumerate(tournament.entrants)
    return [
        number for number, each in entrants if not each.is_gone and not is_knocked_out(tournament, number)
    ]


def _swiss(tournament: Tournament) -> Draw:
    order = [
        each for each in ranked(tournament, tiebreaks(tournament)) if tournament.entrants[each].status == "in"
    ]
    places = {number: place for place, number in enumerate(order)}
    met: dict[int, list[int | None]] = defaultdict(list)
    for pairing in tournament.pairings:
        met[pairing.one].append(pairing.two)
        met[pairing.players[-1]] += [] if pairing.two is None else [pairing.one]
    contenders = [
        pairings.Contender(
            tournament.entrants[number].tally.half_points / 2,
            [places[rival] for rival in met[number] if rival is not None and rival in places],
            met[number].count(None),
            tournament.entrants[number].tally.seats,
        )
        for number in order
    ]
    later = max(0, (tournament.rounds or 0) - tournament.round - 1)
    return _with_byes([(order[one], order[two]) for one, two in pairings.swiss(contenders, later)], order)


def _round_robin(tournament: Tournament) -> Draw:
    """Those who are away are paired last, in case they come back. Nobody has a second bye."""
    remaining = _remaining(tournament)
    present = [number for number in remaining if tournament.entrants[number].status == "in"]
    players = present if _unmet(tournament, present) else remaining
    pairs = pairings.round_robin_round(players, _unmet(tournament, players), tournament.round)
    rested = {pairing.one for pairing in tournament.pairings if pairing.two is None}
    return _with_byes(pairs, [number for number in present if number not in rested])


def _knockout(tournament: Tournament) -> Draw:
    """Seeds are in the order of joining."""
    seeds = _remaining(tournament)
    if not tournament.round:
        return pairings.knockout(pairings.bracket(seeds), seeds)

    def place(number: int) -> int:
        latest = tournament.entrants[number].latest
        return len(tournament.pairings) if latest is None else latest

    played = Counter(
        each for pairing in tournament.pairings if pairing.two is not None for each in pairing.players
    )
    # A bye after the first round goes to whoever has played most.
    return pairings.knockout(sorted(seeds, key=place), sorted(seeds, key=lambda number: -played[number]))


def _unmet(tournament: Tournament, players: list[int]) -> list[tuple[int, int]]:
    met = {(pairing.one, pairing.two) for pairing in tournament.pairings}
    return [
        (one, two) for one, two in combinations(players, 2) if (one, two) not in met and (two, one) not in met
    ]


def _with_byes(pairs: list[tuple[int, int]], players: list[int]) -> Draw:
    paired = {number for pair in pairs for number in pair}
    return [*pairs, *((number, None) for number in players if number not in paired)]
