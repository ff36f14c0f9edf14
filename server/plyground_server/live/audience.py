"""Who hears about a match: every connection of its players, and its watchers."""

from collections import defaultdict
from typing import Generic, Protocol, TypeVar

import msgspec

from plyground_server.match.model import Match, Person
from plyground_server.match.view import state_of

K = TypeVar("K")
V = TypeVar("V")


class Peer(Protocol):
    def send(self, message: bytes) -> None:
        """Queue one JSON message. This never waits, so a slow peer cannot delay another."""


class Groups(Generic[K, V]):
    """Sets by key, in order of arrival, which take no memory once they are empty."""

    def __init__(self) -> None:
        self._groups: dict[K, dict[V, None]] = defaultdict(dict)

    def __getitem__(self, key: K) -> list[V]:
        return list(self._groups.get(key, ()))

    def size(self, key: K) -> int:
        return len(self._groups.get(key, ()))

    def add(self, key: K, value: V) -> None:
        self._groups[key][value] = None

    def discard(self, key: K, value: V) -> None:
        self._groups[key].pop(value, None)
        if not self._groups[key]:
            del self._groups[key]


class Audience:
    def __init__(self) -> None:
        self._connections: Groups[int, Peer] = Groups()
        self._watchers: Groups[str, Peer] = Groups()
        self._watched: Groups[Peer, str] = Groups()

    def arrive(self, person: Person, peer: Peer) -> None:
        self._connections.add(person.id, peer)

    def leave(self, person: Person, peer: Peer) -> None:
        self._connections.discard(person.id, peer)
        for match_id in self._watched[peer]:
            self.unwatch(match_id, peer)

    def watch(self, match_id: str, peer: Peer) -> None:
        self._watchers.add(match_id, peer)
        self._watched.add(peer, match_id)

    def unwatch(self, match_id: str, peer: Peer) -> None:
        self._watchers.discard(match_id, peer)
        self._watched.discard(peer, match_id)

    def watched_by(self, peer: Peer) -> list[str]:
        return self._watched[peer]

    def announce(self, match: Match, skip: Peer | None = None) -> None:
        """Send a match's state to its players, then to its watchers."""
        message = msgspec.json.encode(state_of(match))
        players = [peer for person in match.people for peer in self._connections[person.id]]
        watchers = self._watchers[match.id]
        for peer in dict.fromkeys(players + watchers):
            if peer is not skip:
                peer.send(message)
        if match.finished:
            for peer in watchers:
                self.unwatch(match.id, peer)
