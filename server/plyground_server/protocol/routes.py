"""What the HTTP routes take and answer."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from plyground_games.types import Player
from plyground_server.protocol.basics import Source, Status
from plyground_server.protocol.replies import State

MAX_PAGE_SIZE = 200
Word = Annotated[str, Meta(max_length=1000, pattern=r"^[^\x00]*$")]


class Filter(Struct, frozen=True, omit_defaults=True):
    """What `/api/matches` can ask for. `result` is for the `player`, else the `bot`, else the first seat."""

    game: Word | None = None
    player: Word | None = None
    bot: Word | None = None
    result: Literal["win", "draw", "loss"] | None = None
    against: Literal["person", "bot"] | None = None
    status: Literal[Status, "finished", "played"] | None = None
    source: Source | None = None
    since: Word | None = None
    until: Word | None = None
    opening: Word | None = None
    ladder: Word | None = None
    entrant: Word | None = None
    rival: Word | None = None
    winner: Literal["first", "second"] | None = None
    # With a ladder: only the matches that count in its table.
    counted: bool = False
    tournament: Word | None = None


Serial = Annotated[int, Meta(ge=0, le=2**63 - 1)]


class Paging(Struct, frozen=True, omit_defaults=True):
    """Newest first from `before`, or oldest first from `after`, which begins at 0."""

    limit: Annotated[int, Meta(ge=1, le=MAX_PAGE_SIZE)] = 50
    before: Serial | None = None
    after: Serial | None = None


class MatchPage(Struct, frozen=True):
    """The answer of `/api/matches`. `next` is the `before`, or the `after`, of the following page."""

    matches: tuple[State, ...]
    next: int | None


class Tally(Struct, frozen=True):
    """How the matches in which a move was played ended, for the side that played it."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    unfinished: int = 0

    @property
    def played(self) -> int:
        return self.wins + self.draws + self.losses + self.unfinished


class Continuation(Struct, frozen=True):
    """`mirrors` are the other moves that symmetry makes the same as this one. They are counted with it."""

    move: int
    mirrors: tuple[int, ...]
    people: Tally
    bots: Tally


class Explored(Struct, frozen=True):
    """The answer of `/api/explorer`: every legal move, the most played first."""

    game: str
    moves: tuple[int, ...]
    continuations: tuple[Continuation, ...]


class Standing(Struct, frozen=True):
    """A player's rating in one game, and the rated matches behind it."""

    player: Player
    game: str
    rating: int
    deviation: int
    provisional: bool
    wins: int
    draws: int
    losses: int


class Leaderboard(Struct, frozen=True):
    """The answer of `/api/leaderboard`: the best 100 of each. Connected bots are among the `bots`."""

    people: tuple[Standing, ...]
    bots: tuple[Standing, ...]


class Profile(Struct, frozen=True):
    """The answer of `/api/player`."""

    player: Player
    created_ms: int
    banned: bool
    standings: tuple[Standing, ...]
