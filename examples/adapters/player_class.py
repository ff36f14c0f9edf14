"""For `class Player`, made with its seat, whose `move(board)` takes lists and returns a column from 0."""


def start(submission, game, seat):
    return submission.Player(seat)


def choose(player, position, seconds):
    return player.move([list(row) for row in position.rows]) + 1
