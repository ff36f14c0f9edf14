"""What the two games share: fill a cell, and win with enough of them in a line."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache

from plyground_games.errors import IllegalMove
from plyground_games.rules import Game, Outcome, Position

Line = tuple[int, ...]
_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


class LineGame(Game):
    line_length: int

    @abstractmethod
    def target(self, cells: Sequence[int], move: int) -> int:
        """Return the cell that a move in range fills, or raise IllegalMove."""

    @property
    def lines(self) -> tuple[Line, ...]:
        """Every run of cells that wins."""
        return _lines(self.rows, self.columns, self.line_length)

    def advance(self, position: Position, move: int) -> Position:
        seat, cell = position.turn, self.target(position.cells, move)
        board = list(position.cells)
        board[cell] = seat
        cells = tuple(board)
        won: set[int] = set()
        for line in _lines_through(self.rows, self.columns, self.line_length, cell):
            if cells[line[0]] == seat == cells[line[-1]] and all(cells[member] == seat for member in line):
                won.update(line)
        outcome = None
        if won:
            outcome = Outcome(seat, "line", tuple(sorted(won)))
        elif 0 not in cells:
            outcome = Outcome(None, "full")
        return Position(self, cells, (*position.moves, move), cell, outcome)

    def position(self, moves: Iterable[int] = ()) -> Position:
        """A shortcut that builds only the last position. At any fault, the long way names the ply."""
        moves = tuple(moves)
        if moves and all(type(move) is int and 1 <= move <= self.highest_move for move in moves):
            with suppress(IllegalMove):
                cells, _ = self._fill(moves[:-1])
                if not self._holds_a_line(cells):
                    return self.advance(Position(self, tuple(cells), moves[:-1]), moves[-1])
        return super().position(moves)

    def cells_filled(self, moves: Iterable[int]) -> list[int]:
        return self._fill(moves)[1]

    def _fill(self, moves: Iterable[int]) -> tuple[list[int], list[int]]:
        cells, filled = [0] * self.max_plies, []
        for ply, move in enumerate(moves):
            cell = self.target(cells, move)
            cells[cell] = 1 + ply % 2
            filled.append(cell)
        return cells, filled

    def _holds_a_line(self, cells: Sequence[int]) -> bool:
        held = [0, 0, 0]
        for cell, seat in enumerate(cells):
            held[seat] |= 1 << cell
        lines = _line_bits(self.rows, self.columns, self.line_length)
        return any(line & held[1] == line or line & held[2] == line for line in lines)


@cache
def empty_places(cells: tuple[int, ...]) -> tuple[int, ...]:
    """Return where some cells are empty, counted from 1. Nine cells have few enough states to keep."""
    return tuple(place for place, seat in enumerate(cells, start=1) if not seat)


@cache
def _lines(rows: int, columns: int, length: int) -> tuple[Line, ...]:
    return tuple(
        tuple((row + down * step) * columns + column + across * step for step in range(length))
        for down, across in _DIRECTIONS
        for row in range(rows - down * (length - 1))
        for column in range(columns)
        if 0 <= column + across * (length - 1) < columns
    )


@cache
def _lines_through(rows: int, columns: int, length: int, cell: int) -> tuple[Line, ...]:
    return tuple(line for line in _lines(rows, columns, length) if cell in line)


@cache
def _line_bits(rows: int, columns: int, length: int) -> tuple[int, ...]:
    return tuple(sum(1 << cell for cell in line) for line in _lines(rows, columns, length))
