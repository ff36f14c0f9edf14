"""A command's games, moves and bots, checked. Each fault becomes a refusal with its own code."""

from collections.abc import Sequence
from dataclasses import replace

from plyground_ai.bots.built_in import ENGINE_VERSION
from plyground_ai.bots.spec import parse_bot
from plyground_ai.errors import BadBot
from plyground_games import BadInput, Game, IllegalMove, Position, game_named
from plyground_server.match.model import Bot
from plyground_server.protocol import Refused


def position_of(game: str, moves: Sequence[int] = ()) -> Position:
    try:
        return game_named(game).position(moves)
    except BadInput as error:
        raise Refused("illegal_move" if isinstance(error, IllegalMove) else "bad_game", str(error)) from None


def bot_of(text: str, game: Game) -> Bot:
    try:
        spec = parse_bot(text, local=False)
        spec.for_game(game)
    except BadBot as error:
        raise Refused("bad_bot", str(error)) from None
    # A seeded bot loses to the same moves every time, so beating it says nothing.
    rated_as = str(replace(spec, name=None)) if spec.seed is None else None
    return Bot(str(spec), spec.label, ENGINE_VERSION, rated_as)
