"""How long a search may go on."""

import time
from dataclasses import dataclass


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
        return None if self.at is None else max(0.0, self.at - time.perf_counter())

    def sooner(self, limit_s: float | None) -> "Deadline":
        """Return this deadline, or that many seconds from now if that comes first."""
        return Deadline.after(self.remaining_s, limit_s)

    def share(self, fraction: float) -> "Deadline":
        """Return the moment at which this fraction of the remaining time is used up."""
        return Deadline.after(None if self.remaining_s is None else fraction * self.remaining_s)

    @property
    def passed(self) -> bool:
        return self.at is not None and time.perf_counter() >= self.at


NEVER = Deadline()


class OutOfTime(TimeoutError):
    """A search reached its deadline before its end."""
