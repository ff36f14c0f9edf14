"""Connect Four. A move is a column, 1-7 from the left; the disc falls to its lowest empty cell."""

from collections.abc import Sequence

from plyground_games.errors import IllegalMove
from plyground_games.lines import LineGame, empty_places
from plyground_games.rules import Image, Position


class ConnectFour(LineGame):
    name = "connect-four"
    title = "Connect Four"
    rows = 6
    columns = highest_move = 7
    line_length = 4
    move_word = "column"

    def legal(self, position: Position) -> tuple[int, ...]:
        return empty_places(position.cells[: self.columns])

    def target(self, cells: Sequence[int], move: int) -> int:
        empty = cells[move - 1 :: self.columns].count(0)
        if not empty:
            raise IllegalMove(f"Column {move} is full.")
        return (empty - 1) * self.columns + move - 1

    def images(self) -> tuple[Image, ...]:
        width = self.columns
        cells = tuple(row * width + column for row in range(self.rows) for column in reversed(range(width)))
        return (*super().images(), Image(cells, {move: width + 1 - move for move in range(1, width + 1)}))
