"""Sets by key."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Groups(Generic[K, V]):
    """Sets by key, in order of arrival, which take no memory once they are empty."""

    def __init__(self) -> None:
        self._groups: dict[K, dict[V, None]] = defaultdict(dict)

    def __getitem__(self, key: K) -> list[V]:
        return list(self._groups.get(key, ()))

    def view(self, key: K) -> Collection[V]:
        """Return a group without copying it, so it must not change while it is read."""
        return self._groups.get(key, ())

    def __contains__(self, key: K) -> bool:
        return key in self._groups

    def __iter__(self) -> Iterator[K]:
        return iter(self._groups)

    def __len__(self) -> int:
        return len(self._groups)

    def add(self, key: K, value: V) -> None:
        self._groups[key][value] = None

    def discard(self, key: K, value: V) -> None:
        self._groups[key].pop(value, None)
        if not self._groups[key]:
            del self._groups[key]
