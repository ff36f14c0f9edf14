"""A match on its way to a file, and back."""

from msgspec.structs import replace

from plyground_games.formats.record import Record
from plyground_server.match.model import Match, Outsider, Terms
from plyground_server.match.view import state_of
from plyground_server.protocol import record_of


def exported(match: Match) -> Record:
    """An imported match is unrated here, but goes out again with the ratings that it came with."""
    record = record_of(state_of(match, match.updated_ms))
    if match.source != "import":
        return record
    return replace(record, rated=match.terms.rated, ratings=match.ratings, next=match.next)


def imported(record: Record, match_id: str, now_ms: int) -> Match:
    first, second = (Outsider(player) if player else None for player in record.players)
    created_ms = now_ms if record.created_ms is None else record.created_ms
    return Match(
        match_id,
        record.position,
        (first, second),
        created_ms,
        created_ms if record.updated_ms is None else record.updated_ms,
        Terms(record.clock, record.rated, moves=record.moves[: record.set_plies], ladder=record.ladder),
        status="over" if record.result else "aborted",
        listed=True,
        notes=record.notes,
        result=record.result,
        ratings=record.ratings,
        next=record.next,
        source="import",
    )
