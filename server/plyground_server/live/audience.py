"""Who hears about a match: every connection of its players, and its watchers."""

from plyground_server.live.crier import Crier
from plyground_server.live.groups import Groups
from plyground_server.live.peer import Peer
from plyground_server.match.model import Match, Person


class Audience:
    def __init__(self) -> None:
        self._connections: Groups[int, Peer] = Groups()
        self._watchers: Groups[str, Peer] = Groups()
        self._watched: Groups[Peer, str] = Groups()
        self.crier = Crier()
        self.bots: dict[int, Person] = {}
        # The players who are connected to other nodes.
        self.elsewhere: frozenset[int] = frozenset()

    @property
    def here(self) -> frozenset[int]:
        return frozenset(self._connections)

    @property
    def online(self) -> int:
        return len(self.elsewhere | self.here) if self.elsewhere else len(self._connections)

    def is_online(self, player_id: int) -> bool:
        return player_id in self._connections or player_id in self.elsewhere

    def connections_of(self, person: Person) -> list[Peer]:
        return self._connections[person.id]

    def follows(self, match: Match) -> bool:
        """Whether anyone on this node hears of a match."""
        return match.id in self._watchers or any(person.id in self._connections for person in match.concerned)

    def arrive(self, person: Person, peer: Peer) -> None:
        self._connections.add(person.id, peer)
        if person.bot:
            self.bots[person.id] = person

    def leave(self, person: Person, peer: Peer) -> None:
        self._connections.discard(person.id, peer)
        if person.id not in self._connections:
            self.bots.pop(person.id, None)
        for match_id in self._watched[peer]:
            self.unwatch(match_id, peer)

    def watch(self, match_id: str, peer: Peer) -> None:
        """Follow a match, also past its end: a rematch is news too."""
        self._watchers.add(match_id, peer)
        self._watched.add(peer, match_id)

    def unwatch(self, match_id: str, peer: Peer) -> None:
        self._watchers.discard(match_id, peer)
        self._watched.discard(peer, match_id)

    def watched_by(self, peer: Peer) -> list[str]:
        return self._watched[peer]

    def announce(self, match: Match, message: bytes, skip: Peer | None = None) -> None:
        """Send news of a match to its players, then to its watchers."""
        told = {skip}
        for person in match.concerned:
            for peer in self._connections.view(person.id):
                if peer not in told:
                    told.add(peer)
                    peer.send(message)
        if match.id in self._watchers:
            self.crier.cry(
                match.id, message, [peer for peer in self._watchers.view(match.id) if peer not in told]
            )
