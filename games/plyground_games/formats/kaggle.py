"""Kaggle's episodes: of ConnectX and tic-tac-toe, and of its Game Arena, which runs OpenSpiel."""

from itertools import pairwise
from typing import Any

import msgspec
from msgspec import Struct

from plyground_games.catalogue import on_board
from plyground_games.errors import BadInput, quoted
from plyground_games.formats.record import UNKNOWN, Record, parse_game
from plyground_games.rules import SEATS, Game, other
from plyground_games.types import Player, Result

_FORFEITS = {"ERROR": "crash", "INVALID": "illegal_move", "TIMEOUT": "time"}


class _Agent(Struct):
    status: str
    action: Any = None

    def __post_init__(self) -> None:
        self.status = self.status.strip().upper()
        if self.status not in ("ACTIVE", "INACTIVE", "DONE", *_FORFEITS):
            raise ValueError(f"Kaggle has no status {quoted(self.status)}")


class _Board(Struct):
    rows: int | None = None
    columns: int | None = None
    inarow: int | None = None
    x_in_row: int | None = None
    openspielgameparameters: "_Board | None" = None


class _Info(Struct):
    teamnames: list[str | None] = []
    episodeid: int | str | None = None
    actionhistory: list[int] | None = None


class _Episode(Struct):
    steps: list[tuple[_Agent, _Agent]]
    rewards: list[float | None] = []
    name: str = "connectx"
    id: str | int | None = None
    configuration: _Board = msgspec.field(default_factory=_Board)
    info: _Info | None = None


def record_of(fields: dict[str, Any]) -> Record:
    """Read an episode whose keys are in lower case. Rewards are ignored: their scale has changed."""
    episode = msgspec.convert(fields, _Episode, strict=False)
    game, info = parse_game(episode.name.lower().removeprefix("open_spiel_")), episode.info or _Info()
    game = _on_its_board(game, episode.configuration.openspielgameparameters or episode.configuration)
    if info.actionhistory is None:
        moves, forfeit = _played(episode.steps)
    else:
        moves, forfeit = [action + 1 for action in info.actionhistory], _arena_forfeit(episode)
    first, second = (Player(name or "?", bot="kaggle") for name in [*info.teamnames, None, None][:2])
    name = info.episodeid or str(episode.id or "").replace("-", "")[:12]
    result = None if game.position(moves).outcome else forfeit
    return Record(f"kaggle-{name}" if name else None, game.name, (first, second), tuple(moves), result)


def _played(steps: list[tuple[_Agent, _Agent]]) -> tuple[list[int], Result | None]:
    """A step's move is by whoever was active in the step before. The other's action is a filler."""
    moves: list[int] = []
    for number, (before, after) in enumerate(pairwise(steps), start=1):
        for seat, agent in zip(SEATS, after, strict=True):
            if fault := _FORFEITS.get(agent.status):
                return moves, Result(other(seat), fault)
        active = [seat for seat, agent in zip(SEATS, before, strict=True) if agent.status == "ACTIVE"]
        if not active:
            break
        if active != [SEATS[len(moves) % 2]]:
            raise BadInput(f"In step {number} the players do not take turns.")
        action = after[active[0] - 1].action
        try:
            moves.append(msgspec.convert(action, int, strict=False) + 1)
        except msgspec.ValidationError:
            raise BadInput(f"The action in step {number} is not a whole number.") from None
    return moves, None


def _arena_forfeit(episode: _Episode) -> Result | None:
    """The Arena may mark an agent that failed by its reward alone."""
    for seat, agent in zip(SEATS, episode.steps[-1] if episode.steps else (), strict=False):
        if fault := _FORFEITS.get(agent.status):
            return Result(other(seat), fault)
    match episode.rewards:
        case [float(first), float(second)] if first != second:
            return Result(1 if first > second else 2, UNKNOWN)
    return None


def _on_its_board(game: Game, board: _Board) -> Game:
    sizes = {"rows": board.rows, "columns": board.columns, "line": board.inarow or board.x_in_row}
    return on_board(game, **{key: size for key, size in sizes.items() if size})
