"""The Python client library. The names below are its whole public surface."""

from plyground_clients.library.client import Client, connect
from plyground_clients.library.match import Match
from plyground_server.protocol import Note, Player, Refused, Result, State

__all__ = ["Client", "Match", "Note", "Player", "Refused", "Result", "State", "connect"]
