"""Q-learning against one of Plyground's bots, as a Gymnasium environment.

It needs `pip install gymnasium`.
"""

from collections import defaultdict

import gymnasium
import numpy as np

from plyground_ai import choose
from plyground_games import game_named


class AgainstABot(gymnasium.Env):
    """An action is a move, from 0. A cell is 1 for the learner's piece and 2 for the bot's."""

    def __init__(self, game, bot):
        self.game, self.bot = game_named(game), bot
        self.action_space = gymnasium.spaces.Discrete(self.game.highest_move)
        self.observation_space = gymnasium.spaces.Box(0, 2, (self.game.rows, self.game.columns), np.int8)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.position, self.seat = self.game.position(), int(self.np_random.integers(1, 3))
        self.let_the_bot_move()
        return self.observation(), self.info()

    def step(self, action):
        if action + 1 not in self.position.legal:
            return self.observation(), -1, True, False, self.info()
        self.position = self.position.play(action + 1)
        self.let_the_bot_move()
        outcome = self.position.outcome
        reward = 0 if not (outcome and outcome.winner) else 1 if outcome.winner == self.seat else -1
        return self.observation(), reward, outcome is not None, False, self.info()

    def let_the_bot_move(self):
        if self.position.legal and self.position.turn != self.seat:
            seeded = f"{self.bot}{',' if ':' in self.bot else ':'}seed={self.np_random.integers(2**31)}"
            self.position = self.position.play(choose(seeded, self.position).move)

    def observation(self):
        return np.array([0, self.seat, 3 - self.seat], np.int8)[np.array(self.position.rows)]

    def info(self):
        legal = np.isin(np.arange(1, self.game.highest_move + 1), self.position.legal)
        return {"action_mask": legal.astype(np.int8)}


def play(env, values, exploring):
    """Play one match, learn from each move, and return the reward."""
    (board, info), is_over = env.reset(), False
    while not is_over:
        row, mask = values[board.tobytes()], info["action_mask"]
        is_random = env.np_random.random() < exploring
        action = env.action_space.sample(mask) if is_random else np.where(mask, row, -np.inf).argmax()
        board, reward, is_over, _, info = env.step(action)
        ahead = 0 if is_over else values[board.tobytes()][info["action_mask"] == 1].max()
        row[action] += 0.3 * (reward + ahead - row[action])
    return reward


def train(env, matches=8000):
    """Return the mean reward in 500 matches, before and after learning."""
    env.reset(seed=0)
    env.action_space.seed(0)
    values = defaultdict(lambda: np.zeros(env.action_space.n))
    before = np.mean([play(env, values, exploring=1) for _ in range(500)])
    for _ in range(matches):
        play(env, values, exploring=0.2)
    return before, np.mean([play(env, values, exploring=0) for _ in range(500)])


if __name__ == "__main__":
    print(
        "Mean reward before learning {:+.2f}, and after {:+.2f}.".format(
            *train(AgainstABot("tic-tac-toe", "random"))
        )
    )
