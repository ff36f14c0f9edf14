"""Who may do what. Each decision returns the event that follows, or raises Refused."""

from plyground_games import IllegalMove, Seat
from plyground_games.rules import other
from plyground_server.match.events import Aborted, Ended, Joined, Moved
from plyground_server.match.model import Match, Person
from plyground_server.protocol import Note, Refused, Result


def seat_of(match: Match, person: Person) -> Seat:
    seat = match.seat_of(person)
    if seat is None:
        raise Refused("not_a_player", "You are not playing in this match.")
    return seat


def join(match: Match, person: Person) -> Joined | None:
    """Seat a person. One who is seated already is only coming back, which changes nothing."""
    if match.seat_of(person):
        return None
    if None not in match.players:
        raise Refused("seat_taken", "Both seats are taken, but you can watch.")
    _require_unfinished(match)
    return Joined(1 if match.occupant(1) is None else 2, person)


def play(match: Match, seat: Seat, version: int, move: int, now_ms: int) -> Moved:
    """Judge a move that answers the state at `version`."""
    _require_unfinished(match)
    if not match.position_version <= version <= match.version:
        raise Refused("stale_version", f"That move answers another position. The version is {match.version}.")
    if match.status == "waiting":
        raise Refused("not_your_turn", "Wait for an opponent to join.")
    if seat != match.position.turn:
        raise Refused("not_your_turn", "Wait for your opponent to move.")
    try:
        match.position.play(move)
    except IllegalMove as error:
        raise Refused("illegal_move", str(error)) from None
    return Moved(move, Note(ms=max(0, now_ms - match.turn_started_ms)))


def resign(match: Match, seat: Seat) -> Ended | Aborted:
    """Give up a match. With no opponent yet, that withdraws the invitation."""
    _require_unfinished(match)
    return Aborted() if match.status == "waiting" else Ended(Result(other(seat), "resign"))


def require_finished(match: Match) -> None:
    """Exact values during a match would be advice."""
    if not match.finished:
        raise Refused("match_in_play", "A match is analysed only once it is over.")


def _require_unfinished(match: Match) -> None:
    if match.finished:
        raise Refused("match_over", "This match is over.")
