"""The rules of the games, and their notation. Pure: no I/O, clock or randomness.

These names need only the standard library of Python 3.10, since a bot's own interpreter imports them.
"""

from plyground_games.analysis import Analysis, Lesson, PlyAnalysis
from plyground_games.arranging import position_from_rows
from plyground_games.catalogue import GAMES, game_named
from plyground_games.errors import BadInput, IllegalMove
from plyground_games.notation import format_moves, parse_position
from plyground_games.rules import Game, Outcome, Position, Seat

__all__ = [
    "GAMES",
    "Analysis",
    "BadInput",
    "Game",
    "IllegalMove",
    "Lesson",
    "Outcome",
    "PlyAnalysis",
    "Position",
    "Seat",
    "format_moves",
    "game_named",
    "parse_position",
    "position_from_rows",
]
