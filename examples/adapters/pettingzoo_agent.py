"""For `class Agent`, whose `choose_action(observation)` takes one of PettingZoo's `connect_four_v3`.

That is a plane of the mover's discs and one of the opponent's, and a mask of the legal columns.
"""

import numpy as np


def start(submission, game, seat):
    return submission.Agent()


def choose(agent, position, seconds):
    board, game = np.array(position.rows), position.game
    planes = np.stack([board == position.turn, board == 3 - position.turn], axis=2)
    mask = [move in position.legal for move in range(1, game.highest_move + 1)]
    return (
        agent.choose_action({"observation": planes.astype(np.int8), "action_mask": np.array(mask, np.int8)})
        + 1
    )
