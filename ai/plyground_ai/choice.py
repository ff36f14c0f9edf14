"""A bot's answer."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Choice:
    """A move, and what the bot knew about it.

    `score` is for the side to move, or None if the bot did not search. It is `exact` when it is
    proven rather than estimated. `ply` is the deepest search that finished, and `capped` says
    that a limit from outside the bot's spec kept it from going deeper. If a proven score is `bounded`,
    the winner is certain, but may win sooner than the score says.

    Against a fallible opponent, `expected` is the move's expected result from 0 to 1, by a search
    `lookahead` plies deep. `probabilities` are those from which `human` drew its move.

    `printed` is what someone's own code wrote on the way, or the end of that.
    """

    move: int
    score: float | None = None
    exact: bool = False
    ply: int = 0
    nodes: int = 0
    leaves: int = 0
    seconds: float = 0.0
    capped: bool = False
    gamble: bool = False
    expected: float | None = None
    lookahead: int = 0
    probabilities: dict[int, float] | None = None
    printed: str = ""
    bounded: bool = False
