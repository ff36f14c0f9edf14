"""Broadcasting one message to many clients."""

import asyncio
from collections import deque
from collections.abc import Sequence

from plyground_server.rooms.peer import Peer

# Sends in one turn of the event loop: a few milliseconds.
_SLICE = 128
# Messages on one subject that wait. Each is whole, so a crowd that falls further behind can miss some.
_BACKLOG = 64


class Broadcaster:
    """Sends to a large group in batches, and yields to the event loop between them."""

    def __init__(self) -> None:
        self._waiting: dict[str, deque[tuple[bytes, list[Peer]]]] = {}

    def broadcast(self, subject: str, message: bytes, crowd: Sequence[Peer]) -> None:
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
