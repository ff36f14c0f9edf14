"""Who is away from their matches, and from when the win can be claimed. None of it is stored."""

from plyground_games import Seat
from plyground_server.live.audience import Audience, Peer
from plyground_server.live.clock import Clock
from plyground_server.live.hall import Hall
from plyground_server.live.room import Room
from plyground_server.match.model import Match, Person
from plyground_server.protocol import Presence

AFTER_LEAVING_MS, AFTER_A_DROP_MS = 10_000, 40_000


class Attendance:
    def __init__(self, clock: Clock, audience: Audience, hall: Hall) -> None:
        self._clock = clock
        self._audience = audience
        self._hall = hall
        # Only for those with a live match. A restart counts as a drop for everyone.
        self._claimable_ms: dict[int, int] = {}

    def arrive(self, person: Person, peer: Peer) -> None:
        was_away = not self._audience.is_online(person)
        self._audience.arrive(person, peer)
        self._claimable_ms.pop(person.id, None)
        if was_away:
            self._announce(person, skip=peer)

    def leave(self, person: Person, peer: Peer, *, on_purpose: bool) -> None:
        self._audience.leave(person, peer)
        if not self._audience.is_online(person) and self._hall.rooms_of(person):
            self._claimable_ms[person.id] = self._clock.now_ms() + (
                AFTER_LEAVING_MS if on_purpose else AFTER_A_DROP_MS
            )
            self._announce(person)

    def review(self, room: Room) -> None:
        match = room.match
        for person in match.concerned:
            if not self._hall.rooms_of(person):
                self._claimable_ms.pop(person.id, None)
            elif not self._audience.is_online(person):
                self._claimable_ms.setdefault(person.id, self._clock.now_ms() + AFTER_A_DROP_MS)
        if match.plies_played == 0 and (absence := self.absence(match)):
            self._audience.announce(match, absence)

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

    def _announce(self, person: Person, skip: Peer | None = None) -> None:
        for room in self._hall.rooms_of(person):
            if room.match.status == "playing":
                self._audience.announce(room.match, self._presence(room.match), skip)
