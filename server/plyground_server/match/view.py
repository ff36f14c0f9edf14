"""What clients are shown of a match. Players and watchers all see the same."""

from msgspec.structs import replace

from plyground_server.match.model import Bot, Match, Occupant
from plyground_server.protocol import Note, Player, State


def state_of(match: Match) -> State:
    position, playing = match.position, match.status == "playing"
    first, second = match.players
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
    )


def player_of(occupant: Occupant) -> Player:
    if isinstance(occupant, Bot):
        return Player(occupant.name, bot=occupant.spec, engine=occupant.engine)
    return Player(occupant.name, guest=occupant.guest)


def _discreet(note: Note) -> Note:
    """A trap is no trap to someone who is told of it."""
    return replace(note, gamble=False) if note.gamble else note
