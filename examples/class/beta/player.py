"""Forgets that a column can be full."""


class Player:
    def __init__(self, seat):
        self.seat = seat

    def move(self, board):
        return 3
