"""One match, as a client follows it."""

import asyncio
from collections.abc import AsyncIterator, Callable

from plyground_clients.library.link import Link
from plyground_games import Seat
from plyground_games.rules import SEATS
from plyground_server.protocol import Move, Player, Resign, State


class Match:
    """Iterate over it to get the state now, and then the newest after each change, to the end."""

    def __init__(self, link: Link, me: Callable[[], Player], state: State) -> None:
        self._link = link
        self._me = me
        self._changed = asyncio.Event()
        self._failure: Exception | None = None
        self.state = state

    @property
    def id(self) -> str:
        return self.state.match

    @property
    def seat(self) -> Seat | None:
        """Your seat, or None if you only watch."""
        for seat, player in zip(SEATS, self.state.players, strict=True):
            if player and player.bot is None and player.name == self._me().name:
                return seat
        return None

    @property
    def my_turn(self) -> bool:
        return self.state.turn is not None and self.state.turn == self.seat

    async def move(self, move: int) -> None:
        """Play a move in the present state. Returns once it is stored, or raises Refused."""
        await self._link.request(Move(self.id, self.state.version, move))

    async def resign(self) -> None:
        """Give up, or withdraw an invitation that nobody has taken."""
        await self._link.request(Resign(self.id))

    async def __aiter__(self) -> AsyncIterator[State]:
        while True:
            seen = self.state
            yield seen
            if seen.finished:
                return
            while self.state is seen:
                if self._failure:
                    raise self._failure
                self._changed.clear()
                await self._changed.wait()

    def _update(self, state: State) -> None:
        if state.version > self.state.version:
            self.state = state
            self._changed.set()

    def _fail(self, error: Exception) -> None:
        self._failure = error
        self._changed.set()
