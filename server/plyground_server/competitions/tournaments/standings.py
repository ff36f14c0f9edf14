"""Who is ahead in a tournament. Pure."""

from collections import defaultdict

from plyground_server.competitions.scoring import sonneborn_berger
from plyground_server.competitions.tournaments.model import Pairing, Tournament


def winner_of(tournament: Tournament, pairing: Pairing) -> int | None:
    """Return who goes on from a knockout's pairing. A drawn decider goes to whoever had its second seat."""
    if not pairing.done or (
        tournament.was_stopped and any(leg.result == (0, 0) and not leg.forfeit for leg in pairing.legs)
    ):
        return None
    if pairing.two is None or pairing.lead:
        return pairing.players[pairing.lead < 0]
    has_decider = len(pairing.legs) > tournament.rules.matches
    return (
        pairing.players[len(pairing.legs) % 2] if has_decider and pairing.legs[-1].result == (1, 1) else None
    )


def is_knocked_out(tournament: Tournament, number: int) -> bool:
    latest = tournament.entrants[number].latest
    if tournament.rules.format != "knockout" or latest is None:
        return False
    return tournament.pairings[latest].done and winner_of(tournament, tournament.pairings[latest]) != number


def tiebreaks(tournament: Tournament) -> dict[int, float]:
    taken: dict[int, list[tuple[float, float]]] = defaultdict(list)
    for pairing in tournament.pairings if tournament.rules.format in ("swiss", "round-robin") else ():
        for side, (own, rival) in enumerate(zip(pairing.players, pairing.players[::-1], strict=True)):
            if own != rival:
                points = sum(leg.result[side] for leg in pairing.legs if leg.result) / 2
                taken[own].append((points, tournament.entrants[rival].tally.half_points / 2))
    return {number: sonneborn_berger(each) for number, each in taken.items()}


def ranked(tournament: Tournament, breaks: dict[int, float] | None = None) -> dict[int, int]:
    """Return each entrant's rank, best first. Those who are level in everything share one."""

    def merit(number: int) -> tuple[float, ...]:
        each = tournament.entrants[number]
        reached = 0 if each.is_gone else 2 * tournament.round  # One who has joined late is still in.
        if tournament.rules.format == "knockout" and each.latest is not None:
            reached = 2 * tournament.pairings[each.latest].round - is_knocked_out(tournament, number)
        if tournament.rules.format == "knockout":  # Byes give points, so only the round can count.
            return each.status != "removed", reached
        return (
            each.status != "removed",
            each.tally.half_points,
            (breaks or {}).get(number, 0),
            each.tally.wins,
        )

    merits, ranks = list(map(merit, range(len(tournament.entrants)))), dict[tuple[float, ...], int]()
    order = sorted(range(len(merits)), key=merits.__getitem__, reverse=True)
    return {number: ranks.setdefault(merits[number], place) for place, number in enumerate(order, start=1)}
