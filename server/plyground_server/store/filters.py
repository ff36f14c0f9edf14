"""Narrowing down the history."""

from collections.abc import Iterator
from typing import Literal

import sqlalchemy as sa
from msgspec import Struct

from plyground_server.protocol import Status
from plyground_server.store import players
from plyground_server.store.schema import matches, slots


class Filter(Struct, frozen=True):
    """`result` is for the `player`, or with no player for the first seat."""

    game: str | None = None
    player: str | None = None
    result: Literal["win", "draw", "loss"] | None = None
    against: Literal["person", "bot"] | None = None
    status: Status | None = None
    ladder: str | None = None
    entrant: str | None = None
    rival: str | None = None

    def conditions(self, connection: sa.Connection) -> Iterator[sa.ColumnElement[bool]]:
        own_seat: sa.ColumnElement[int] = sa.literal(1)
        if self.player is not None:
            player_id = players.named(connection, self.player).id
            own_seat = sa.case((matches.c.player1 == player_id, 1), else_=2)
            yield (matches.c.player1 == player_id) | (matches.c.player2 == player_id)
        if self.ladder is not None:
            seated = [
                (slots.c.first == name) | (slots.c.second == name)
                for name in (self.entrant, self.rival)
                if name
            ]
            yield matches.c.id.in_(sa.select(slots.c.match).where(slots.c.ladder == self.ladder, *seated))
        if self.game is not None:
            yield matches.c.game == self.game
        if self.status is not None:
            yield matches.c.status == self.status
        if self.against is not None:
            has_bot = matches.c.bot1.is_not(None) | matches.c.bot2.is_not(None)
            yield has_bot if self.against == "bot" else ~has_bot
        if self.result == "draw":
            yield (matches.c.status == "over") & matches.c.winner.is_(None)
        elif self.result is not None:
            yield matches.c.winner == own_seat if self.result == "win" else matches.c.winner != own_seat
