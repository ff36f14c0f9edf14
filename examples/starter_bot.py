"""A bot to copy. Try it with `plyground check starter_bot.py`."""

import random


def choose(position, seconds):
    """Return a move, within `seconds`. You may also return a pair: the move and your score for it.

    position.legal       the moves that are allowed, counted from 1
    position.play(move)  the position after a move
    position.outcome     None, or how the match ended: see its `winner`
    position.turn        whose move it is: 1 or 2
    position.rows        the board from the top; a cell is 0, 1 or 2
    """
    for move in position.legal:
        if wins(position, move):
            return move, 1
    safe = [move for move in position.legal if not can_win(position.play(move))]
    print("safe moves:", safe)  # `plyground replay` shows this beside the move.
    return random.choice(safe or position.legal)


def wins(position, move):
    outcome = position.play(move).outcome
    return outcome is not None and outcome.winner == position.turn


def can_win(position):
    return any(wins(position, move) for move in position.legal)
