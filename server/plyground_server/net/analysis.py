"""What a player may have analysed."""

from plyground_games import BadInput, IllegalMove, Position, game_named
from plyground_server.live.hall import Hall
from plyground_server.match import referee
from plyground_server.match.model import Person
from plyground_server.protocol import Analyze, Refused


async def position_to_analyze(hall: Hall, person: Person, command: Analyze) -> Position:
    """Return the position at the end of what is to be analysed, or raise Refused."""
    if command.match is not None and command.game is None:
        match = (await hall.room(command.match)).match
        referee.require_finished(match)
        return match.position
    if command.game is None or command.match is not None:
        raise Refused("bad_message", "Name either a match, or a game and its moves.")
    try:
        end = game_named(command.game).position(command.moves)
    except BadInput as error:
        raise Refused("illegal_move" if isinstance(error, IllegalMove) else "bad_game", str(error)) from None
    for match in hall.matches_of(person):
        live = match.position
        if live.game == end.game and live.moves and end.moves[: len(live.moves)] == live.moves:
            referee.require_finished(match)
    return end
