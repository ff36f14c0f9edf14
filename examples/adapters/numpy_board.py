"""For `def choose_move(board, player)` over a NumPy array, row 0 on top, that returns a column from 0."""

import numpy as np


def choose(submission, position, seconds):
    return submission.choose_move(np.array(position.rows), position.turn) + 1
