"""What can happen to a match. The log stores these as JSON, so their fields are a stored format."""

from msgspec import Struct
from msgspec.structs import replace

from plyground_games import Seat, game_named
from plyground_server.match.model import Match, Occupant
from plyground_server.protocol import Note, Result


class _Event(Struct, frozen=True, omit_defaults=True):
    pass


class Created(_Event, frozen=True, tag="created"):
    game: str
    seat: Seat
    player: Occupant
    public: bool = False


class Joined(_Event, frozen=True, tag="joined"):
    seat: Seat
    player: Occupant


class Moved(_Event, frozen=True, tag="moved"):
    move: int
    note: Note


class Ended(_Event, frozen=True, tag="ended"):
    result: Result


class Aborted(_Event, frozen=True, tag="aborted"):
    pass


Change = Joined | Moved | Ended | Aborted
Event = Created | Change


def begin(match_id: str, event: Created, at_ms: int) -> Match:
    players = (event.player, None) if event.seat == 1 else (None, event.player)
    return Match(match_id, game_named(event.game).position(), players, at_ms, at_ms, listed=event.public)


def apply(match: Match, event: Change, at_ms: int) -> Match:
    """Return the match one version later."""
    match = replace(match, version=match.version + 1, updated_ms=at_ms)
    match event:
        case Joined():
            return _joined(match, event)
        case Moved():
            return _moved(match, event)
        case Ended():
            return _ended(match, event.result)
        case Aborted():
            return replace(match, status="aborted")


def _joined(match: Match, event: Joined) -> Match:
    first, second = match.players
    players = (event.player, second) if event.seat == 1 else (first, event.player)
    return replace(match, players=players, status="playing", listed=True, turn_started_ms=match.updated_ms)


def _moved(match: Match, event: Moved) -> Match:
    match = replace(
        match,
        position=match.position.play(event.move),
        position_version=match.version,
        turn_started_ms=match.updated_ms,
        notes=(*match.notes, event.note),
    )
    outcome = match.position.outcome
    return _ended(match, Result(outcome.winner, outcome.reason)) if outcome else match


def _ended(match: Match, result: Result) -> Match:
    return replace(match, status="over", result=result)
