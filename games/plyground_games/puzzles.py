"""A puzzle. The engine finds them, and the server keeps and judges them."""

from dataclasses import dataclass
from typing import Literal

from plyground_games.analysis import ReasonKind

Goal = Literal["win", "hold"]
Theme = Literal["win_at_once", "double_threat", "zugzwang", "block", "safe_move", "stop_double_threat"]
# The theme that practises each kind of mistake.
THEMES: dict[ReasonKind, Theme] = {
    "missed_win": "win_at_once",
    "missed_double_threat": "double_threat",
    "zugzwang": "zugzwang",
    "unblocked_threat": "block",
    "uncovered_cell": "safe_move",
    "double_threat": "stop_double_threat",
}


@dataclass(frozen=True, slots=True)
class Puzzle:
    """The `solution` begins with the solver's move, and has the opponent's replies between theirs."""

    moves: tuple[int, ...]
    goal: Goal
    solution: tuple[int, ...]
    rating: int
    theme: Theme
