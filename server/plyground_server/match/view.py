"""What clients are shown of a match. Players and watchers all see the same."""

from msgspec.structs import replace

from plyground_server.match import clocks
from plyground_server.match.model import Bot, Match, Occupant, Outsider
from plyground_server.protocol import REMOTE, ClockState, Note, Player, State


def state_of(match: Match, now_ms: int) -> State:
    position, playing = match.position, match.status == "playing"
    first, second = match.players
    imported = match.source == "import"
    return State(
        match=match.id,
        version=match.version,
        game=position.game.name,
        players=(player_of(first) if first else None, player_of(second) if second else None),
        status=match.status,
        moves=position.moves,
        turn=position.turn if playing else None,
        legal=position.legal if playing else (),
        result=match.result,
        notes=match.notes if match.finished else tuple(map(_discreet, match.notes)),
        line=position.outcome.line if position.outcome else (),
        created_ms=match.created_ms,
        updated_ms=match.updated_ms,
        clock=_clock_of(match, now_ms),
        rated=match.rated,
        ratings=None if imported else match.ratings,
        offers={offer.kind: offer.seat for offer in match.offers},
        challenged=match.terms.challenged.name if match.terms.challenged and None in match.players else None,
        seeking=match.terms.seeking and match.status == "waiting",
        set_plies=len(match.terms.moves),
        next=None if imported else match.next,
        ladder=match.terms.ladder,
        imported=imported,
    )


def player_of(occupant: Occupant) -> Player:
    if isinstance(occupant, Outsider):
        return occupant.player
    if isinstance(occupant, Bot):
        return Player(occupant.name, bot=occupant.spec, engine=occupant.engine)
    return Player(occupant.name, guest=occupant.guest, bot=REMOTE if occupant.bot else None)


def _clock_of(match: Match, now_ms: int) -> ClockState | None:
    if match.terms.clock is None:
        return None
    due = match.status == "playing" and not match.under_way and not match.bot_to_move
    return ClockState(
        match.terms.clock.initial_s,
        match.terms.clock.increment_s,
        (clocks.remaining_ms(match, 1, now_ms), clocks.remaining_ms(match, 2, now_ms)),
        clocks.running(match),
        max(0, match.turn_started_ms + clocks.FIRST_MOVE_MS - now_ms) if due else None,
    )


def _discreet(note: Note) -> Note:
    """A trap is no trap to someone who is told of it."""
    return replace(note, gamble=False) if note.gamble else note
