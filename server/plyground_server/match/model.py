"""A match at one version."""

from msgspec import Struct

from plyground_games import Position, Seat
from plyground_games.rules import SEATS
from plyground_server.protocol import Note, Result, Status


class Person(Struct, frozen=True, tag="person"):
    id: int
    name: str
    guest: bool


class Bot(Struct, frozen=True, tag="bot"):
    spec: str
    name: str
    engine: int


Occupant = Person | Bot


class Match(Struct, frozen=True):
    id: str
    position: Position
    players: tuple[Occupant | None, Occupant | None]
    created_ms: int
    updated_ms: int
    status: Status = "waiting"
    version: int = 1
    # The version at which the position last changed. A move that answers an older one is stale.
    position_version: int = 1
    turn_started_ms: int = 0
    listed: bool = False
    notes: tuple[Note, ...] = ()
    result: Result | None = None

    @property
    def finished(self) -> bool:
        return self.status in ("over", "aborted")

    @property
    def people(self) -> list[Person]:
        return [player for player in self.players if isinstance(player, Person)]

    @property
    def bot_to_move(self) -> Bot | None:
        player = self.occupant(self.position.turn)
        return player if self.status == "playing" and isinstance(player, Bot) else None

    def occupant(self, seat: Seat) -> Occupant | None:
        return self.players[seat - 1]

    def seat_of(self, person: Person) -> Seat | None:
        for seat, player in zip(SEATS, self.players, strict=True):
            if isinstance(player, Person) and player.id == person.id:
                return seat
        return None
