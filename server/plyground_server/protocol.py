"""The messages on the WebSocket: JSON objects with a `type`. Unknown fields are ignored."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, json

from plyground_games import Analysis, Position, Seat, game_named
from plyground_games.facts import REMOTE as REMOTE
from plyground_games.facts import Note as Note
from plyground_games.facts import Player as Player
from plyground_games.facts import Rating as Rating
from plyground_games.facts import Result as Result
from plyground_games.facts import TimeControl as TimeControl
from plyground_games.records.record import Record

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
Source = Literal["server", "ladder", "import"]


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
    bot: bool = False


class TakeName(Message, frozen=True, tag="name"):
    name: str


class Create(Message, frozen=True, tag="create"):
    game: str
    opponent: str | None = None
    seat: Seat | None = None
    public: bool = False
    clock: TimeControl | None = None
    challenge: str | None = None
    rated: bool = True
    moves: tuple[int, ...] = ()


class Seek(Message, frozen=True, tag="seek"):
    game: str
    clock: TimeControl | None = None


class AboutMatch(Message, frozen=True):
    match: MatchId


class Join(AboutMatch, frozen=True, tag="join"):
    pass


class Watch(AboutMatch, frozen=True, tag="watch"):
    pass


class Unwatch(AboutMatch, frozen=True, tag="unwatch"):
    pass


class Move(AboutMatch, frozen=True, tag="move"):
    version: int
    move: int


class Resign(AboutMatch, frozen=True, tag="resign"):
    pass


class Abort(AboutMatch, frozen=True, tag="abort"):
    pass


class Claim(AboutMatch, frozen=True, tag="claim"):
    pass


class Proposal(AboutMatch, frozen=True):
    """Makes an offer, or accepts the opponent's. Without `accept`, it declines or withdraws one."""

    accept: bool = True


class Draw(Proposal, frozen=True, tag="draw"):
    pass


class Takeback(Proposal, frozen=True, tag="takeback"):
    pass


class Rematch(Proposal, frozen=True, tag="rematch"):
    pass


class FollowLobby(Message, frozen=True, tag="lobby"):
    follow: bool = True


class Ping(Message, frozen=True, tag="ping"):
    pass


class Analyze(Message, frozen=True, tag="analyze"):
    """Either a finished `match`, or a `game` and its `moves`."""

    match: MatchId | None = None
    game: str | None = None
    moves: tuple[int, ...] = ()


class DrawTree(Message, frozen=True, tag="tree"):
    """Either nested `lists` as text, or a `game`, its `moves` and a `ply`."""

    algorithm: Literal["minimax", "alphabeta"] = "alphabeta"
    lists: str | None = None
    game: str | None = None
    moves: tuple[int, ...] = ()
    ply: Annotated[int, Meta(ge=1, le=9)] = 2


class DrawQr(Message, frozen=True, tag="qr"):
    text: Annotated[str, Meta(min_length=1, max_length=300)]


class ReadRecords(Message, frozen=True, tag="records"):
    """The `text` of a file that `plyground import` reads. Nothing is stored."""

    text: str
    game: str | None = None
    base: Literal[0, 1] | None = None


InMatch = Join | Move | Resign | Abort | Claim | Draw | Takeback | Rematch
Action = Create | Seek | InMatch
Question = Analyze | DrawTree | DrawQr | ReadRecords
Command = Hello | TakeName | Watch | Unwatch | FollowLobby | Ping | Action | Question


# From the server.


class ClockState(Struct, frozen=True, omit_defaults=True):
    """The clocks at the moment of sending. Before they run, a first move is due in `first_move_ms`."""

    initial_s: float
    increment_s: float
    remaining_ms: tuple[int, int]
    running: Seat | None
    first_move_ms: int | None = None


class Welcome(Message, frozen=True, tag="welcome"):
    """After `hello`, a state follows for each of `matches`: the player's live ones, and challenges."""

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
    clock: ClockState | None = None
    rated: bool = False
    ratings: tuple[Rating | None, Rating | None] | None = None
    offers: dict[str, Seat] = {}
    challenged: str | None = None
    seeking: bool = False
    set_plies: int = 0
    next: str | None = None
    ladder: str | None = None
    imported: bool = False

    @property
    def finished(self) -> bool:
        return self.status in ("over", "aborted")

    @property
    def position(self) -> Position:
        return game_named(self.game).position(self.moves)

    @property
    def record(self) -> Record:
        """The match as a file holds it."""
        clock = TimeControl(self.clock.initial_s, self.clock.increment_s) if self.clock else None
        same = {name: getattr(self, name) for name in Record.__struct_fields__ if name not in ("id", "clock")}
        return Record(self.match, clock=clock, **same)


class Presence(Message, frozen=True, tag="presence"):
    """For each seat, None if its player is here, or else the wait until the win can be claimed."""

    match: str
    claim_in_ms: tuple[int | None, int | None]


class Lobby(Message, frozen=True, tag="lobby"):
    invitations: tuple[State, ...]
    live: tuple[State, ...]
    online: int


class Analyzed(Message, frozen=True, tag="analysis"):
    analysis: Analysis


class DrawnTree(Message, frozen=True, tag="tree"):
    tree: dict[str, Any]


class DrawnQr(Message, frozen=True, tag="qr"):
    """`rows` has a 1 for each dark module."""

    rows: tuple[str, ...]


class Records(Message, frozen=True, tag="records"):
    """The first matches in a text, the first `faults` in it, and what had to be assumed to read it."""

    records: tuple[Record, ...]
    faults: tuple[str, ...]
    assumptions: tuple[str, ...]


class Ok(Message, frozen=True, tag="ok"):
    """The reply to a command that has nothing else to say."""


class Error(Message, frozen=True, tag="error"):
    code: str
    message: str
    match: str | None = None


Reply = Welcome | State | Presence | Lobby | Analyzed | DrawnTree | DrawnQr | Records | Ok | Error
encode = json.Encoder().encode


# Over HTTP.


Word = Annotated[str, Meta(max_length=1000, pattern=r"^[^\x00]*$")]


class Filter(Struct, frozen=True, omit_defaults=True):
    """What `/api/matches` can ask for. `result` is for the `player`, else the `bot`, else the first seat."""

    game: Word | None = None
    player: Word | None = None
    bot: Word | None = None
    result: Literal["win", "draw", "loss"] | None = None
    against: Literal["person", "bot"] | None = None
    status: Literal[Status, "finished"] | None = None
    source: Source | None = None
    since: Word | None = None
    until: Word | None = None
    opening: Word | None = None
    ladder: Word | None = None
    entrant: Word | None = None
    rival: Word | None = None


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
    people: tuple[Standing, ...]
    bots: tuple[Standing, ...]


class Profile(Struct, frozen=True):
    player: Player
    created_ms: int
    banned: bool
    standings: tuple[Standing, ...]
