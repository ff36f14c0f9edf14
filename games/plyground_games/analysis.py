"""The types of a match's analysis. The engine produces them, and the protocol sends them unchanged."""

from dataclasses import dataclass, field
from typing import Literal

# best: no move was better. slower: still wins, but later. faster_loss: already lost, but now sooner.
# blunder: changed the outcome.
Mark = Literal["best", "slower", "faster_loss", "blunder"]


@dataclass(frozen=True, slots=True)
class Lesson:
    """A mistake that a short line proves. The line starts from the position before the move.

    For `allowed_win` it begins with the move played, and for `missed_win` with the right one.
    """

    kind: Literal["allowed_win", "missed_win"]
    line: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class PlyAnalysis:
    """The analysis of one ply. `move` and `mark` are None if the match stopped before this move.

    `error_chance` is how likely a person is, by the human model, to play a move here that changes
    the outcome. At 0.5 or more, the position is `tricky`. A `preset` move was nobody's choice.

    If the position was not solved in time, `exact` is False. `scores` then has only the moves that
    a search has proven, and `estimates` its guess from -1 to 1 for the best of the others.
    """

    ply: int
    scores: dict[int, int]
    words: dict[int, str]
    best: tuple[int, ...]
    move: int | None = None
    mark: Mark | None = None
    lesson: Lesson | None = None
    error_chance: float | None = None
    tricky: bool = False
    preset: bool = False
    exact: bool = True
    estimates: dict[int, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Analysis:
    game: str
    moves: tuple[int, ...]
    plies: tuple[PlyAnalysis, ...]
