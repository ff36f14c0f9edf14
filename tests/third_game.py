"""A game that neither the server nor the search has heard of."""

from plyground_games import Game, IllegalMove, Outcome, Position


class TakeAway(Game):
    """Take one, two or three of ten sticks. Whoever takes the last one wins."""

    name = title = "take-away"
    rows, columns = 1, 10
    highest_move = 3
    move_word = "count"

    def legal(self, position):
        return tuple(range(1, min(3, position.cells.count(0)) + 1))

    def advance(self, position, move):
        if move not in position.legal:
            raise IllegalMove("Too few sticks are left.")
        taken = sum(position.moves)
        cells = position.cells[:taken] + (position.turn,) * move + position.cells[taken + move :]
        outcome = None if 0 in cells else Outcome(position.turn, "last")
        return Position(self, cells, (*position.moves, move), taken + move - 1, outcome)
