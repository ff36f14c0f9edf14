"""A ladder's results. Every form of output is made from these values."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Forfeits:
    """One kind of fault, with the reason and the id of one match in which it happened."""

    name: str
    fault: str
    times: int
    reason: str
    match: str


@dataclass(frozen=True, slots=True)
class Place:
    """`error` is half of the 95% interval."""

    name: str
    elo: float
    error: float
    wins: int
    draws: int
    losses: int
    forfeits: int
    ms_per_move: float


@dataclass(frozen=True, slots=True)
class Report:
    """`crosstable[a][b]` is a's wins, draws and losses against b."""

    name: str
    matches: int
    distinct_matches: int
    capped_moves: int
    first_move_elo: float
    standings: list[Place]
    crosstable: dict[str, dict[str, list[int]]]
    forfeits: list[Forfeits]
