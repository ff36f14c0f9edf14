"""What a tournament does by itself, as results come in and time passes. Pure: each step changes a draft."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from plyground_games import Seat
from plyground_server.competitions import pairings, scoring
from plyground_server.competitions.tournaments import rounds
from plyground_server.competitions.tournaments.model import HalfPoints, Leg, Pairing, Tournament
from plyground_server.competitions.tournaments.standings import ranked
from plyground_server.match.model import Match

# Whether an entrant is connected. A built-in bot always is.
IsHere = Callable[[int], bool]
# Between two matches of a player, unless the pause between rounds is shorter: time to see the result.
GAP_MS = 4000
# In an arena two players meet twice running only after waiting this long for someone else.
AGAIN_MS = 15_000
MAX_PAIRINGS, LIFETIME_MS = 50_000, 30 * 86_400_000


def seating(pairing: Pairing, index: int) -> tuple[int, ...]:
    """Return the entrants of one of a pairing's matches, by seat."""
    return pairing.players[::-1] if index % 2 else pairing.players


def record(draft: Tournament, number: int, match: Match | None, is_here: IsHere, now_ms: int) -> None:
    """Count a pairing's match that has ended. Whoever let it lapse sits out from now on."""
    pairing = draft.pairings[number]
    seats = seating(pairing, index := len(pairing.legs) - 1)
    first = scoring.half_points(match.result) if match and match.result else None
    by_seat: HalfPoints = (0, 0) if first is None else (first, 2 - first)
    lapsed: Seat | None = match.cause.seat if match and match.cause and match.result else None
    if match and lapsed:
        absent = [seats[lapsed - 1]]
        if match.plies_played == 0 and lapsed == 1 and not is_here(seats[1]):
            absent, by_seat = list(seats), (0, 0)
        for each in absent:
            if draft.entrants[each].status == "in":
                draft.change(each, status="away")
    result = (by_seat[1], by_seat[0]) if index % 2 else by_seat
    _finish_leg(draft, number, (*pairing.legs[:-1], Leg(pairing.live_match, result, bool(lapsed))), now_ms)


def is_done(tournament: Tournament, pairing: Pairing) -> bool:
    """A tied knockout pairing plays one decider."""
    is_tied = tournament.rules.format == "knockout" and not pairing.lead
    return not pairing.live_match and len(pairing.legs) >= tournament.rules.matches + is_tied


def due_matches(draft: Tournament, now_ms: int) -> Iterator[int]:
    """Yield the pairings whose next match is to be opened. One that a player is missing for is a walkover."""
    for number in draft.unfinished():
        while not (pairing := draft.pairings[number]).done and not pairing.live_match:
            missing = [draft.entrants[each].status != "in" for each in pairing.players]
            is_early = bool(pairing.legs) and now_ms < pairing.changed_ms + _gap_ms(draft)
            if draft.status == "over":
                _finish_leg(draft, number, (*pairing.legs, Leg(None, (0, 0))), now_ms)
            elif draft.paused_ms is not None or is_early:
                break
            elif not any(missing):
                yield number
                break
            elif draft.rules.format == "arena" and pairing.legs:  # Nobody collects points there for waiting.
                draft.pairings[number] = replace(pairing, done=True)
            else:
                walkover = Leg(None, (2 * (not missing[0]), 2 * (not missing[1])), forfeit=True)
                _finish_leg(draft, number, (*pairing.legs, walkover), now_ms)


def open_match(draft: Tournament, number: int, match_id: str) -> None:
    pairing = draft.pairings[number]
    draft.pairings[number] = replace(pairing, legs=(*pairing.legs, Leg(match_id)))


def is_round_due(draft: Tournament, now_ms: int) -> bool:
    """After a round, start the pause or end the tournament. Return whether the next is to be drawn now."""
    if now_ms > draft.created_ms + LIFETIME_MS:
        stop(draft)
    if draft.status != "running" or draft.rules.format == "arena" or draft.unfinished():
        return False
    if rounds.is_complete(draft):
        _even_out_byes(draft, now_ms)
        draft.status, draft.next_round_ms, draft.paused_ms = "over", None, None
        return False
    if draft.next_round_ms is None:
        draft.next_round_ms = (draft.paused_ms or now_ms) + round(1000 * draft.rules.pause_s)
    return draft.paused_ms is None and now_ms >= draft.next_round_ms


def begin_round(draft: Tournament, drawn: rounds.Draw, now_ms: int) -> None:
    draft.round, draft.next_round_ms = draft.round + 1, None
    for one, two in drawn:
        _pair(draft, one, two, now_ms)
        if draft.rules.format == "knockout":  # Sitting out would end it for them, so they get the usual wait.
            for each in draft.pairings[-1].players:
                draft.change(each, status="in")


def pair_arena(draft: Tournament, is_here: IsHere, now_ms: int) -> None:
    if draft.status != "running" or draft.rules.format != "arena" or draft.paused_ms is not None:
        return
    if now_ms >= (draft.ends_ms or 0) or len(draft.pairings) >= MAX_PAIRINGS:
        draft.status = "running" if draft.unfinished() else "over"
        return
    present = [
        number for number, each in enumerate(draft.entrants) if each.status == "in" and is_here(number)
    ]
    avoids: dict[int, int | None] = {}
    for number in present:
        latest = draft.entrants[number].latest
        if latest is None:
            avoids[number] = None
        elif (last := draft.pairings[latest]).done and now_ms >= last.changed_ms + _gap_ms(draft):
            is_picky = len(present) > 2 and now_ms < last.changed_ms + AGAIN_MS
            avoids[number] = last.players[last.one == number] if is_picky else None
    if len(avoids) > 1:
        for one, two in pairings.arena([each for each in ranked(draft) if each in avoids], avoids):
            _pair(draft, one, two, now_ms)


def stop(draft: Tournament) -> None:
    if draft.status != "over":
        draft.status, draft.was_stopped, draft.next_round_ms, draft.paused_ms = "over", True, None, None


def _pair(draft: Tournament, one: int, two: int | None, now_ms: int) -> None:
    if two is not None and not _moves_first(draft, one, two):
        one, two = two, one
    number = len(draft.pairings)
    draft.pairings.append(pairing := Pairing(draft.round, one, two, changed_ms=now_ms))
    for each in pairing.players:
        draft.change(each, latest=number)
    for _ in range(draft.rules.matches if two is None else 0):
        _finish_leg(draft, number, (*draft.pairings[number].legs, Leg(None, (2, 0))), now_ms)


def _moves_first(tournament: Tournament, one: int, two: int) -> bool:
    """The first seat goes to whoever has had it less. In a round robin, Berger's rule evens it out."""
    if tournament.rules.format == "round-robin":
        return (one < two) == bool((one + two) % 2)
    return tournament.entrants[one].tally.seats <= tournament.entrants[two].tally.seats


def _even_out_byes(draft: Tournament, now_ms: int) -> None:
    """In a round robin that people joined or left, some have had a bye and others not."""
    rested = {pairing.one for pairing in draft.pairings if pairing.two is None}
    for number, each in enumerate(draft.entrants) if rested and draft.rules.format == "round-robin" else ():
        if number not in rested and not each.is_gone:
            _pair(draft, number, None, now_ms)


def _finish_leg(draft: Tournament, number: int, legs: tuple[Leg, ...], now_ms: int) -> None:
    pairing = replace(draft.pairings[number], legs=legs, changed_ms=now_ms)
    draft.pairings[number] = replace(pairing, done=draft.status == "over" or is_done(draft, pairing))
    draft.count(pairing, len(legs) - 1)


def _gap_ms(tournament: Tournament) -> int:
    return min(GAP_MS, round(1000 * tournament.rules.pause_s))
