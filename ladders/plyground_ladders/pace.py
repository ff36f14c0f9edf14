"""How long a ladder still needs, by the matches that it has played so far."""

import time
from collections import Counter
from collections.abc import Iterable

from plyground_ladders.schedule import Slot
from plyground_server.match.slot_result import SlotRow


class Pace:
    """A ladder goes pairing by pairing, and bots differ in speed. So each bot's own time is followed."""

    def __init__(self, slots: Iterable[Slot], matches: int) -> None:
        """`slots` are those of the remaining `matches` that are known already."""
        self._started: float | None = None
        self._matches_left = matches
        self._left = Counter(key for slot in slots for key in (slot.first, slot.second))
        self._played: Counter[str] = Counter()
        self._thought_s: dict[str, float] = {}

    def note(self, row: SlotRow) -> None:
        if self._started is None:  # The workers' start is over, and will not come again.
            self._started = time.monotonic() - row.seconds1 - row.seconds2
        self._matches_left -= 1
        for key, seconds in ((row.first, row.seconds1), (row.second, row.seconds2)):
            self._left[key] = max(0, self._left[key] - 1)
            self._played[key] += 1
            self._thought_s[key] = self._thought_s.get(key, 0.0) + seconds

    def seconds_left(self, workers: int) -> float | None:
        """Return None before the first result. A bot that has not played yet is taken for an average one."""
        if self._started is None:
            return None
        mean_s = {key: self._thought_s[key] / count for key, count in self._played.items()}
        average_s = sum(mean_s.values()) / len(mean_s)
        thinking_s = sum(count * mean_s.get(key, average_s) for key, count in self._left.items())
        thinking_s += average_s * max(0, 2 * self._matches_left - self._left.total())
        other_s = max(0.0, time.monotonic() - self._started - sum(self._thought_s.values()) / workers)
        return thinking_s / workers + self._matches_left * other_s / (self._played.total() / 2)
