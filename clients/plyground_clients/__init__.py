"""The Python client library. The names below are its whole public surface."""

from plyground_clients.library.client import Client, connect
from plyground_clients.library.match import Match
from plyground_clients.library.tournament import Tournament
from plyground_server.protocol import (
    Cause,
    ClockState,
    Leaderboard,
    Lobby,
    Note,
    Player,
    Profile,
    Rating,
    Refused,
    Result,
    Standing,
    State,
    TimeControl,
    TournamentState,
)

__all__ = [
    "Cause",
    "Client",
    "ClockState",
    "Leaderboard",
    "Lobby",
    "Match",
    "Note",
    "Player",
    "Profile",
    "Rating",
    "Refused",
    "Result",
    "Standing",
    "State",
    "TimeControl",
    "Tournament",
    "TournamentState",
    "connect",
]
