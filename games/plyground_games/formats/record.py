"""One match as a file holds it, and its validation."""

import re
from collections.abc import Container, Sequence
from datetime import UTC, datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from plyground_games.catalogue import GAMES, game_named, on_board
from plyground_games.errors import BadInput, quoted, sanitize
from plyground_games.rules import SEATS, Game, Position, Seat
from plyground_games.types import Note, Player, Rating, Result, TimeControl

SCORE_AT_END = re.compile(r"(?:^|\s)(1-0|0-1|1/2-1/2|\*)\s*$")
UNKNOWN = "unknown"
UNKNOWN_PLAYER = Player("?")
MAX_TEXT_CHARACTERS = 1000
ALIASES = {
    "first": ("player1", "player_1", "white", "red"),
    "second": ("player2", "player_2", "black", "yellow"),
    "result": ("winner", "outcome"),
    "started": ("date",),
}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LAST_MS = (datetime(9999, 1, 1, tzinfo=UTC) - _EPOCH) // timedelta(milliseconds=1)
_WINNERS: dict[Seat | None, tuple[str, ...]] = {
    1: ("first", "1-0", "1:0", "1", "1.0"),
    2: ("second", "0-1", "0:1", "2", "2.0"),
    None: ("draw", "1/2-1/2", "\u00bd-\u00bd", "0.5-0.5", "tie"),
}
_DAY_MINUTE_SECOND_MS = (86_400_000, 60_000, 1000, 1)
_NO_RESULT = ("", "*", "unfinished", "null", "none", "na", "n/a")
_ALIASES = {"connect4": "connectfour", "connectx": "connectfour", "c4": "connectfour"}


class Record(Struct, frozen=True, omit_defaults=True):
    """A match as a line of JSON Lines holds it. With no `result`, it stopped unfinished."""

    id: str | None
    game: str
    players: tuple[Player | None, Player | None]
    moves: tuple[int, ...]
    result: Result | None
    created_ms: int | None = None
    updated_ms: int | None = None
    clock: TimeControl | None = None
    notes: tuple[Note, ...] = ()
    set_plies: int = 0
    rated: bool = False
    ratings: tuple[Rating | None, Rating | None] | None = None
    ladder: str | None = None
    next: str | None = None
    imported: bool = False

    @property
    def position(self) -> Position:
        return game_named(self.game).position(self.moves)


def checked(record: Record) -> Record:
    """Validate a record, or raise BadInput. If its moves end the match, the result is taken from them."""
    position = record.position
    if record.notes and len(record.notes) != len(record.moves):
        raise BadInput(f"There are {len(record.moves)} moves but {len(record.notes)} notes.")
    if not 0 <= record.set_plies <= len(record.moves):
        raise BadInput(f"There are {len(record.moves)} moves, so set_plies cannot be {record.set_plies}.")
    if not all(0 <= ms <= _LAST_MS for ms in (record.created_ms or 0, record.updated_ms or 0)):
        raise BadInput("A date must lie between 1970 and 9998.")
    first, second = (player and _checked_player(player) for player in record.players)
    if None in (first, second) and (record.result or len(record.moves) > record.set_plies):
        first, second = first or UNKNOWN_PLAYER, second or UNKNOWN_PLAYER
    return replace(
        record,
        id=_text(record.id),
        players=(first, second),
        result=_checked_result(record.result, position),
        ladder=_text(record.ladder),
        next=_text(record.next),
    )


def parse_game(text: str) -> Game:
    """Return the game that a file names, however it spaces and capitalises it."""
    name = re.sub(r"[\W_]", "", text).lower()
    spelled = {game.name.replace("-", ""): game for game in GAMES.values()}
    return spelled.get(_ALIASES.get(name, name)) or game_named(text.strip().lower())


def parse_board(size: str, named: Game | None) -> Game:
    """Return the game that a size such as `Size 9x9` or `8` means. Nothing says which side comes first."""
    sides = [int(side) for side in re.findall(r"\d{1,3}", size)]
    game = named or GAMES["tic-tac-toe" if set(sides) == {3} else "connect-four"]
    if sorted(sides) in ([game.columns], sorted([game.columns, game.rows])):
        return game
    if len(set(sides)) != 1:
        raise BadInput(f"The size {quoted(size)} could be either way round. Name the game with its board.")
    return on_board(game, columns=sides[0], rows=sides[0])


def parse_result(
    text: str, reason: str = "", names: Sequence[object] = (), fields: Container[str] = ()
) -> Result | None:
    """Read a score, a seat, a player's name, or the name of the field that holds a player, such as Red."""
    word = re.sub("[\u2013\u2212]", "-", "".join(text.lower().split()))
    for winner, words in _WINNERS.items():
        if word in words:
            return Result(winner, reason.lower() or UNKNOWN)
    if word not in _NO_RESULT:
        if len(names) == 2 and names.count(text) == 1:
            return Result(SEATS[names.index(text)], reason.lower() or UNKNOWN)
        for seat, side in zip(SEATS, ("first", "second"), strict=True):
            if any(word == alias.replace("_", "") and alias in fields for alias in ALIASES[side]):
                return Result(seat, reason.lower() or UNKNOWN)
        raise BadInput(
            f"The result {quoted(text)} is none of first, second, draw, 1-0, 0-1 and 1/2-1/2. "
            "(A spreadsheet turns 1-0 into a date.)"
        )
    return None


def parse_moment(text: str) -> int | None:
    """Return the Unix milliseconds of a date that begins with its year. Without a zone, it is in UTC."""
    if not text or "?" in text:
        return None
    day = re.match(r"(\d{4})[-./](\d\d?)[-./](\d\d?)", text)
    try:
        if not day:
            raise ValueError
        time = text[day.end() :].upper().replace(" UTC", "Z")
        moment = datetime.fromisoformat(f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}{time}")
    except ValueError:
        raise BadInput(
            f"The date {quoted(text)} is ambiguous or invalid. Write the year first, as in 2026-12-25 18:30."
        ) from None
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(milliseconds=1)


def moment_of(ms: int) -> datetime:
    return _EPOCH + timedelta(milliseconds=ms)


def _checked_result(stated: Result | None, position: Position) -> Result | None:
    outcome = position.outcome
    if outcome is None:
        if stated and stated.reason.lower() in ("line", "full"):
            raise BadInput(f"The match is said to end by {stated.reason!r}, but its moves are cut short.")
        return stated and Result(stated.winner, _text(stated.reason.lower()) or UNKNOWN)
    if stated and stated.winner != outcome.winner:
        truth = f"the {_WINNERS[outcome.winner][0]} player wins" if outcome.winner else "it is a draw"
        raise BadInput(f"The result contradicts the moves, by which {truth}.")
    return Result(outcome.winner, outcome.reason)


def _checked_player(player: Player) -> Player:
    return replace(player, name=_text(player.name) or UNKNOWN_PLAYER.name, bot=_text(player.bot))


def _text(text: str | None) -> str | None:
    if text and len(text) > MAX_TEXT_CHARACTERS:
        raise BadInput(
            f"{quoted(text)} is longer than the {MAX_TEXT_CHARACTERS} characters allowed in a field."
        )
    return sanitize(text) if text else None


def could_be_the_same(one: Record, two: Record) -> bool:
    """Whether everything that both records state agrees. A format may have left out, or rounded, the rest."""
    if (one.game, one.moves) != (two.game, two.moves):
        return False
    if not (_same_moment(one.created_ms, two.created_ms) and _same_moment(one.updated_ms, two.updated_ms)):
        return False
    return all(None in pair or pair[0] == pair[1] for pair in zip(_facts(one), _facts(two), strict=True))


def _facts(record: Record) -> list[object]:
    """Return what a record states beside its moves and times, with None for what it leaves open."""
    names = (
        None if each in (None, UNKNOWN_PLAYER) else each and each.name.casefold() for each in record.players
    )
    result = record.result
    return [
        *names,
        *(each and each.bot for each in record.players),
        result and (result.winner or 0),
        result.reason if result and result.reason != UNKNOWN else None,
        record.clock,
        record.notes or None,
        record.set_plies or None,
        record.ladder,
    ]


def _same_moment(one_ms: int | None, two_ms: int | None) -> bool:
    if one_ms is None or two_ms is None:
        return True
    unit_ms = next(unit for unit in _DAY_MINUTE_SECOND_MS if not (one_ms % unit and two_ms % unit))
    return one_ms // unit_ms == two_ms // unit_ms
