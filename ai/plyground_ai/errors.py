"""What the engine raises."""

from plyground_games import BadInput


class BadBot(BadInput):
    """A bot's spec cannot be used."""
