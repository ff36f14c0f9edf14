"""Connect Four. A move is a column, 1-7 from the left; the disc falls to its lowest empty cell."""

from plyground_games.errors import IllegalMove
from plyground_games.lines import LineGame
from plyground_games.rules import Position


class ConnectFour(LineGame):
    name = "connect-four"
    title = "Connect Four"
    rows = 6
    columns = highest_move = 7
    line_length = 4
    move_word = "column"

    def legal(self, position: Position) -> tuple[int, ...]:
        top_row = position.cells[: self.columns]
        return tuple(column for column, seat in enumerate(top_row, start=1) if not seat)

    def advance(self, position: Position, move: int) -> Position:
        empty = position.cells[move - 1 :: self.columns].count(0)
        if not empty:
            raise IllegalMove(f"Column {move} is full.")
        return self.fill(position, move, (empty - 1) * self.columns + move - 1)
