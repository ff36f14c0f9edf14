"""Which matches can be rated."""

from plyground_games import Position
from plyground_server.match.model import Bot
from plyground_server.protocol import TimeControl

# With less, a match is decided by the network, and a built-in bot cannot play at its rating.
SHORTEST_CLOCK_S, SHORTEST_CLOCK_FOR_A_BOT_S = 10, 30


def can_be_rated(start: Position, clock: TimeControl | None, bot: Bot | None = None) -> bool:
    if start.moves or not start.game.is_usual or (bot and bot.rated_as is None):
        return False
    return clock is None or clock.initial_s >= (SHORTEST_CLOCK_FOR_A_BOT_S if bot else SHORTEST_CLOCK_S)
