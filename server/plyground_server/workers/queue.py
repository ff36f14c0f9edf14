"""The workers' job queue, shared fairly between owners."""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

J = TypeVar("J")
BACKGROUND = object()


@dataclass(slots=True)
class _Account(Generic[J]):
    background: bool
    waiting: deque[J] = field(default_factory=deque)
    running: int = 0
    used_s: float = 0.0


class FairQueue(Generic[J]):
    """Serves the owner who has used the least time since they last had nothing to wait for.

    A search cannot be set aside once it runs, so no owner may hold every worker either. All
    BACKGROUND work counts as one owner, who comes last.
    """

    def __init__(self, workers: int) -> None:
        self._share = max(1, workers - 1)
        self._accounts: dict[Hashable, _Account[J]] = {}

    def put(self, owner: Hashable, job: J) -> None:
        self._accounts.setdefault(owner, _Account(owner is BACKGROUND)).waiting.append(job)

    def take(self) -> J | None:
        """Return the job to run now, if any may. Report its end with `done`."""
        ready = [each for each in self._accounts.values() if each.waiting and each.running < self._share]
        if not ready:
            return None
        account = min(ready, key=lambda each: (each.background, each.running, each.used_s))
        account.running += 1
        return account.waiting.popleft()

    def done(self, owner: Hashable, used_s: float) -> None:
        account = self._accounts[owner]
        account.running -= 1
        account.used_s += used_s
        if not account.running and not account.waiting:
            del self._accounts[owner]
