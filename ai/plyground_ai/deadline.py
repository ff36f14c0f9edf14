"""How long a search may go on."""

import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass

# What is left to a search after an interrupt: enough for `perfect` to fall back on a plain search.
_AFTER_INTERRUPT_S = 0.02


class Interrupt:
    """Lets another thread end the searches of this one early. It does not touch those with no deadline."""

    def __init__(self) -> None:
        self.at = float("inf")
        self.is_set = False
        # Stops the kernel that is running.
        self.on_set: Callable[[], None] = lambda: None

    def set(self) -> None:
        if not self.is_set:
            self.at, self.is_set = time.perf_counter() + _AFTER_INTERRUPT_S, True
            self.on_set()


interrupt: ContextVar[Interrupt] = ContextVar("interrupt", default=Interrupt())  # noqa: B039 - never set.


@dataclass(frozen=True, slots=True)
class Deadline:
    """A moment on the performance clock, or never."""

    at: float | None = None

    @classmethod
    def after(cls, *limits_s: float | None) -> "Deadline":
        """Return the moment at which the first of these limits is reached."""
        given = [limit for limit in limits_s if limit is not None]
        return cls(time.perf_counter() + min(given) if given else None)

    @property
    def remaining_s(self) -> float | None:
        return None if self.at is None else max(0.0, min(self.at, interrupt.get().at) - time.perf_counter())

    def sooner(self, limit_s: float | None) -> "Deadline":
        """Return this deadline, or that many seconds from now if that comes first."""
        return Deadline.after(self.remaining_s, limit_s)

    def share(self, fraction: float) -> "Deadline":
        """Return the moment at which this fraction of the remaining time is used up."""
        return Deadline.after(None if self.remaining_s is None else fraction * self.remaining_s)

    @property
    def passed(self) -> bool:
        return self.remaining_s == 0


NEVER = Deadline()


class OutOfTime(TimeoutError):
    """A search reached its deadline before its end."""
