"""Wins if it can, blocks if it must, and otherwise keeps to the middle."""

from lines import wins


class Player:
    def __init__(self, seat):
        self.seat = seat

    def move(self, board):
        columns = [column for column in (3, 2, 4, 1, 5, 0, 6) if not board[0][column]]
        urgent = [
            column for seat in (self.seat, 3 - self.seat) for column in columns if wins(board, column, seat)
        ]
        return (urgent or columns)[0]
