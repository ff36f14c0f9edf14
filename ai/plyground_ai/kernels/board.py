"""What a compiled search needs from a game.

A board is a named tuple of two bitboards, seen from the side to move. A cell is an integer with
one bit set. Numba compiles a search once for each class of board, with that class's methods
inlined, so the searches are generic at no cost. The same methods also run as plain Python.
"""

from typing import Any, Protocol, Self

from numba import types
from numba.extending import overload_method

from plyground_ai.kernels.intrinsics import popcount
from plyground_ai.kernels.jit import INLINED, inline

# Compiled scores are integers: a solver's score times UNIT, or an evaluation strictly within UNIT.
UNIT = 1000
INFINITY = 30 * UNIT
# The multiplier for hashing keys. It is odd, so different keys give different products.
SCRAMBLE = 0x1E3779B97F4A7C15


class Board(Protocol):
    def __init__(self, mine: int, theirs: int) -> None: ...

    @property
    def mine(self) -> int: ...

    @property
    def theirs(self) -> int: ...

    def capacity(self) -> int:
        """Return the number of cells on the board."""

    def playable(self) -> int:
        """Return the cells that a legal move fills."""

    def cell(self, move: int) -> int:
        """Return the cell that this move fills, or 0 if it is not legal."""

    def winning(self) -> int:
        """Return the playable cells that win at once."""

    def safe(self) -> int:
        """Return the playable cells after which the opponent cannot win at once."""

    def play(self, cell: int) -> Self:
        """Fill a cell, and return the board as the opponent sees it."""

    def key(self) -> int:
        """Return a positive number that no other position has."""

    def evaluate(self) -> int:
        """Return a heuristic evaluation for the side to move, strictly within UNIT."""

    def move_priority(self, cell: int) -> int:
        """Guess, cheaply, how good a move is: from 0 to UNIT, higher is searched earlier."""


def _register_method(name: str, *, takes_argument: bool) -> None:
    """Make `board.name(...)` in a kernel mean the method of that board's own class."""

    def bare(board: Any) -> Any:
        return getattr(board.instance_class, name, None)

    def with_argument(board: Any, argument: Any) -> Any:
        return bare(board)

    register = overload_method(types.BaseNamedTuple, name, jit_options=INLINED, strict=False)
    register(with_argument if takes_argument else bare)


for _name in ("capacity", "playable", "winning", "safe", "key", "evaluate"):
    _register_method(_name, takes_argument=False)
for _name in ("cell", "play", "move_priority"):
    _register_method(_name, takes_argument=True)


@inline
def plies(board: Board) -> int:
    return popcount(board.mine | board.theirs)


@inline
def lowest(cells: int) -> int:
    return cells & -cells


@inline
def win_in(board: Board, distance: int) -> int:
    """Return the solver's score for the side that wins `distance` plies from here."""
    return (board.capacity() + 3) // 2 - (plies(board) + distance + 1) // 2
