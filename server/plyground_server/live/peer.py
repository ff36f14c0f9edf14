"""A client as the rooms see it, and telling many of them the same thing."""

import asyncio
from collections import deque
from collections.abc import Sequence
from typing import Protocol

# Sends in one turn of the event loop: a few milliseconds.
_SLICE = 128
# Messages on one subject that wait. Each is whole, so a crowd that falls further behind can miss some.
_BACKLOG = 64


class Peer(Protocol):
    @property
    def address(self) -> str:
        """What its limits are counted under."""

    @property
    def lag_ms(self) -> int:
        """The round trip to the client, as last measured."""

    def send(self, message: bytes) -> None:
        """Queue one JSON message. This never waits, so a slow peer cannot delay another."""

    def dismiss(self) -> None:
        """End the connection, so that the client has to say hello again."""


class Crier:
    """Tells a crowd in slices, between which other matches' moves get their turn."""

    def __init__(self) -> None:
        self._waiting: dict[str, deque[tuple[bytes, list[Peer]]]] = {}

    def cry(self, subject: str, message: bytes, crowd: Sequence[Peer]) -> None:
        if len(crowd) <= _SLICE and subject not in self._waiting:
            for peer in crowd:
                peer.send(message)
            return
        if not self._waiting:
            asyncio.get_running_loop().call_soon(self._go_on)
        self._waiting.setdefault(subject, deque(maxlen=_BACKLOG)).append((message, list(crowd)))

    def _go_on(self) -> None:
        subject = next(iter(self._waiting))
        jobs = self._waiting.pop(subject)
        message, crowd = jobs[0]
        for peer in crowd[-_SLICE:]:
            peer.send(message)
        del crowd[-_SLICE:]
        if not crowd:
            jobs.popleft()
        if jobs:
            self._waiting[subject] = jobs
        if self._waiting:
            asyncio.get_running_loop().call_soon(self._go_on)
