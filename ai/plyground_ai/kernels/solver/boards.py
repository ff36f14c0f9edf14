"""The two classes of board that the solver is compiled for."""

from typing import NamedTuple, Protocol, Self

from plyground_ai.kernels.board import register_method
from plyground_ai.kernels.grid import USUAL, Grid
from plyground_ai.kernels.intrinsics import read_like
from plyground_ai.kernels.solver.layout import GRID


class SolverBoard(Protocol):
    """`ConnectFourBoard` is one, and its grid is a constant."""

    @property
    def mine(self) -> int: ...

    @property
    def theirs(self) -> int: ...

    def grid(self, address: int) -> Grid: ...

    def play(self, cell: int) -> Self: ...


class SizedBoard(NamedTuple):
    """Any other board that fits a word. Its grid is read from the workspace."""

    mine: int
    theirs: int

    def grid(self, address: int) -> Grid:
        grid: Grid = read_like(address + 8 * GRID, USUAL)
        return grid

    def play(self, cell: int) -> "SizedBoard":
        return SizedBoard(self.theirs, self.mine | cell)


register_method("grid", takes_argument=True)
