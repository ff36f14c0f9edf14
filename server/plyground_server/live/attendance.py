"""Who is away from their matches, and from when the win can be claimed. None of it is stored."""

from collections.abc import Set

from plyground_games import Seat
from plyground_server.live.audience import Audience
from plyground_server.live.clock import Clock
from plyground_server.live.hall import Hall
from plyground_server.live.peer import Peer
from plyground_server.live.room import Room
from plyground_server.match.model import Match, Person
from plyground_server.protocol import Presence, encode

AFTER_LEAVING_MS, AFTER_A_DROP_MS = 10_000, 40_000


class Attendance:
    def __init__(self, clock: Clock, audience: Audience, hall: Hall) -> None:
        self._clock = clock
        self._audience = audience
        self._hall = hall
        # Only for those with a live match. A restart counts as a drop for everyone.
        self._claimable_ms: dict[int, int] = {}

    def arrive(self, person: Person, peer: Peer) -> None:
        was_away = not self._audience.is_online(person.id)
        self._audience.arrive(person, peer)
        if was_away:
            self._came(person.id, skip=peer)

    def leave(self, person: Person, peer: Peer, *, on_purpose: bool) -> None:
        self._audience.leave(person, peer)
        self._went(person.id, on_purpose)

    def hear_of(self, elsewhere: frozenset[int], left: Set[int]) -> None:
        """Take in who is on the other nodes, and who has just left one of them on purpose."""
        before, self._audience.elsewhere = self._audience.elsewhere, elsewhere
        for player_id in elsewhere - before:
            if player_id in self._claimable_ms:
                self._came(player_id)
        for player_id in before - elsewhere:
            self._went(player_id, player_id in left)

    def forgive(self) -> None:
        """Nobody can say hello in an outage of the database, so after one all get a drop's time anew."""
        for player_id, claimable_ms in self._claimable_ms.items():
            self._claimable_ms[player_id] = max(claimable_ms, self._clock.now_ms() + AFTER_A_DROP_MS)
            self._announce(player_id)

    def review(self, room: Room) -> None:
        match = room.match
        for person in match.concerned:
            if not self._hall.concerns(person.id):
                self._claimable_ms.pop(person.id, None)
            elif not self._audience.is_online(person.id):
                self._claimable_ms.setdefault(person.id, self._clock.now_ms() + AFTER_A_DROP_MS)
        if match.plies_played == 0 and (absence := self.absence(match)):
            self._audience.announce(match, encode(absence))

    def wait_ms(self, match: Match, seat: Seat) -> int | None:
        """Return how much longer a seat's player may stay away, or None if they are here."""
        player = match.occupant(seat)
        if match.status != "playing" or not isinstance(player, Person) or player.id not in self._claimable_ms:
            return None
        return max(0, self._claimable_ms[player.id] - self._clock.now_ms())

    def absence(self, match: Match) -> Presence | None:
        """Return the news that someone is away from this match, if anyone is."""
        presence = self._presence(match)
        return None if presence.claim_in_ms == (None, None) else presence

    def _presence(self, match: Match) -> Presence:
        return Presence(match.id, (self.wait_ms(match, 1), self.wait_ms(match, 2)))

    def _came(self, player_id: int, skip: Peer | None = None) -> None:
        self._claimable_ms.pop(player_id, None)
        self._announce(player_id, skip)

    def _went(self, player_id: int, on_purpose: bool) -> None:
        if not self._audience.is_online(player_id) and self._hall.concerns(player_id):
            wait_ms = AFTER_LEAVING_MS if on_purpose else AFTER_A_DROP_MS
            self._claimable_ms[player_id] = self._clock.now_ms() + wait_ms
            self._announce(player_id)

    def _announce(self, player_id: int, skip: Peer | None = None) -> None:
        for room in self._hall.rooms_of(player_id):
            if room.match.status == "playing":
                self._audience.announce(room.match, encode(self._presence(room.match)), skip)
