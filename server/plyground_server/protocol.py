"""The messages on the WebSocket: JSON objects with a `type`. Unknown fields are ignored."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from plyground_games import Position, Seat, game_named
from plyground_games.analysis import Analysis

PROTOCOL = 1
DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8765
MAX_MESSAGE_BYTES = 16 * 1024
MAX_ID_CHARACTERS = 100
MAX_PAGE_SIZE = 200

CommandId = (
    Annotated[str, Meta(max_length=MAX_ID_CHARACTERS)] | Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
)
MatchId = Annotated[str, Meta(max_length=MAX_ID_CHARACTERS)]
Status = Literal["waiting", "playing", "over", "aborted"]


class Refused(Exception):
    """A command was not carried out. `code` is for programs and `message` for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class Message(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="type"):
    """`id` is the client's own mark on a command. The reply to that command carries it too."""

    id: CommandId | None = None


# From a client.


class Hello(Message, frozen=True, tag="hello"):
    protocol: int
    name: str | None = None
    token: str | None = None


class Create(Message, frozen=True, tag="create"):
    game: str
    opponent: str | None = None
    seat: Seat | None = None
    public: bool = False


class Join(Message, frozen=True, tag="join"):
    match: MatchId


class Watch(Message, frozen=True, tag="watch"):
    match: MatchId


class Unwatch(Message, frozen=True, tag="unwatch"):
    match: MatchId


class Move(Message, frozen=True, tag="move"):
    match: MatchId
    version: int
    move: int


class Resign(Message, frozen=True, tag="resign"):
    match: MatchId


class Analyze(Message, frozen=True, tag="analyze"):
    """Either a finished `match`, or a `game` and its `moves`."""

    match: MatchId | None = None
    game: str | None = None
    moves: tuple[int, ...] = ()


Command = Analyze | Hello | Create | Join | Watch | Unwatch | Move | Resign


# From the server.


class Player(Struct, frozen=True, omit_defaults=True):
    """A person, or a built-in bot with its spec and the version of the engine that ran it."""

    name: str
    guest: bool = False
    bot: str | None = None
    engine: int | None = None


class Result(Struct, frozen=True):
    winner: Seat | None
    reason: str


class Note(Struct, frozen=True, omit_defaults=True):
    """How a move came about: the time it took, and for a bot the deepest ply that it finished.

    `gamble` is shown only once the match is over.
    """

    ms: int
    ply: int | None = None
    capped: bool = False
    gamble: bool = False


class Welcome(Message, frozen=True, tag="welcome"):
    """A state follows for each of `matches`, the player's live ones."""

    player: Player
    token: str
    matches: tuple[str, ...] = ()


class State(Message, frozen=True, tag="state"):
    """A whole match. Every change sends a new one, with a higher version."""

    match: str
    version: int
    game: str
    players: tuple[Player | None, Player | None]
    status: Status
    moves: tuple[int, ...]
    turn: Seat | None
    legal: tuple[int, ...]
    result: Result | None
    notes: tuple[Note, ...] = ()
    line: tuple[int, ...] = ()
    created_ms: int = 0
    updated_ms: int = 0

    @property
    def finished(self) -> bool:
        return self.status in ("over", "aborted")

    @property
    def position(self) -> Position:
        return game_named(self.game).position(self.moves)


class Analyzed(Message, frozen=True, tag="analysis"):
    analysis: Analysis


class Ok(Message, frozen=True, tag="ok"):
    """The reply to a command that has nothing else to say."""


class Error(Message, frozen=True, tag="error"):
    code: str
    message: str
    match: str | None = None


Reply = Welcome | State | Analyzed | Ok | Error


class MatchPage(Struct, frozen=True):
    """The answer of `/api/matches`. `next` is the `before` of the following page."""

    matches: tuple[State, ...]
    next: int | None
