"""What the two games share: fill a cell, and win with enough of them in a line."""

from functools import cache

from plyground_games.rules import Game, Outcome, Position

Line = tuple[int, ...]
_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


class LineGame(Game):
    line_length: int

    @property
    def lines(self) -> tuple[Line, ...]:
        """Every run of cells that wins."""
        return _lines(self.rows, self.columns, self.line_length)

    def fill(self, position: Position, move: int, cell: int) -> Position:
        """Return the position after the side to move takes this empty cell."""
        seat = position.turn
        cells = (*position.cells[:cell], seat, *position.cells[cell + 1 :])
        won: set[int] = set()
        for line in _lines_through(self.rows, self.columns, self.line_length, cell):
            for member in line:
                if cells[member] != seat:
                    break
            else:
                won.update(line)
        outcome = None
        if won:
            outcome = Outcome(seat, "line", tuple(sorted(won)))
        elif 0 not in cells:
            outcome = Outcome(None, "full")
        return Position(self, cells, (*position.moves, move), cell, outcome)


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
