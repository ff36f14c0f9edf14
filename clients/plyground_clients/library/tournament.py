"""One tournament, as a client follows it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Container, Iterable
from weakref import WeakSet

from plyground_clients.library.link import Link
from plyground_clients.library.match import Match
from plyground_server.protocol import (
    AddToTournament,
    CorrectTournament,
    EndTournament,
    LeaveTournament,
    PauseTournament,
    RemoveFromTournament,
    StartTournament,
    TournamentState,
)


class Tournament:
    """Iterate over it to get the current state, then the latest after each change, until it is over."""

    def __init__(
        self, link: Link, own_matches: Callable[[], Iterable[Match]], state: TournamentState
    ) -> None:
        self._link, self._own_matches = link, own_matches
        self._changed = asyncio.Event()
        self._failure: Exception | None = None
        self.state = state

    @property
    def id(self) -> str:
        return self.state.tournament

    async def matches(self) -> AsyncIterator[Match]:
        """Yield each of your matches in it as it begins, until the tournament is over."""
        seen: WeakSet[Match] = WeakSet()
        while self.state.status != "over":
            if match := self._next_match(seen):
                seen.add(match)
                yield match
            else:
                await self._news()

    async def leave(self) -> None:
        await self._link.request(LeaveTournament(self.id))

    async def start(self) -> None:
        await self._link.request(StartTournament(self.id))

    async def pause(self, paused: bool = True) -> None:
        await self._link.request(PauseTournament(self.id, paused))

    async def end(self) -> None:
        await self._link.request(EndTournament(self.id))

    async def add_bot(self, bot: str, *, connected: bool = False) -> None:
        await self._link.request(AddToTournament(self.id, bot, connected))

    async def remove(self, name: str) -> None:
        await self._link.request(RemoveFromTournament(self.id, name))

    async def correct(self, pairing: int, match: int, winner: str | None) -> None:
        await self._link.request(CorrectTournament(self.id, pairing, match, winner))

    async def __aiter__(self) -> AsyncIterator[TournamentState]:
        while True:
            yield (seen := self.state)
            if seen.status == "over":
                return
            while self.state is seen:
                await self._news()

    def _next_match(self, seen: Container[Match] = ()) -> Match | None:
        return next(
            (each for each in self._own_matches() if each.state.tournament == self.id and each not in seen),
            None,
        )

    async def _news(self) -> None:
        if self._failure:
            raise self._failure
        await self._changed.wait()

    def _update(self, state: TournamentState | None = None, failure: Exception | None = None) -> None:
        """Wake whoever waits. A player's new name changes a state but not its version."""
        if state and state.version >= self.state.version:
            self.state = state
        self._failure = self._failure or failure
        self._changed.set()
        self._changed = asyncio.Event()
