"""The bots. Importing this package is quick: Numba is loaded by the first search."""

from plyground_ai.analysis.mistakes import analyze
from plyground_ai.choice import Choice
from plyground_ai.contestant import choose
from plyground_ai.errors import BadBot

__all__ = ["BadBot", "Choice", "analyze", "choose"]
