"""Fit the expected search's evaluation: `python scripts/fit_win_odds.py [MATCHES]` prints new weights.

The bot plays the human model from positions that the model reached by itself, so that it is often
in trouble, and each position is labelled with the result. It plays by the present weights, so a
second run refines the first.
"""

import random
import sys
from collections.abc import Iterator

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from plyground_ai import choose
from plyground_ai.kernels.boards import board_of
from plyground_ai.kernels.human.win_odds import Assets, survey
from plyground_games import GAMES, Position

BOT, PERSON = "alphabeta:ply=4,opponent=regular", "human:level=regular"


def is_quiet(position: Position) -> bool:
    board = board_of(position)
    return not board.winning() and bool(board.safe())


def start(rng: random.Random) -> Position:
    position = GAMES["connect-four"].position()
    for _ in range(rng.randint(2, 26)):
        if not is_quiet(position):
            break
        board, chances = board_of(position), choose("human", position).probabilities
        safe = [move for move in position.legal if board.cell(move) & board.safe()]
        position = position.play(rng.choices(safe, [chances[move] for move in safe])[0])
    return position


def examples(matches: int) -> Iterator[tuple[float, ...]]:
    """Yield the features of each quiet position, followed by the bot's result."""
    rng = random.Random(5)
    for seed in range(10**6, 10**6 + matches):
        position, seat, seen = start(rng), rng.choice((1, 2)), []
        while not position.outcome:
            if is_quiet(position):
                seen.append(sum(survey(board_of(position), int(position.turn == seat)), ()))
            mover = BOT if position.turn == seat else PERSON
            position = position.play(choose(f"{mover},seed={seed}", position).move)
        result = 0.5 if position.outcome.winner is None else float(position.outcome.winner == seat)
        yield from ((*features, result) for features in seen)


def main(matches: int) -> None:
    table = np.array(list(examples(matches)))
    scale = np.maximum(table[:, :-1].std(axis=0), 0.1)
    features, results = table[:, :-1] / scale, table[:, -1]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = features @ weights
        slope = features.T @ (expit(odds) - results) + 2 * weights
        return np.sum(np.logaddexp(0, odds) - results * odds) + weights @ weights, slope

    weights = (minimize(loss, np.zeros(len(scale)), jac=True).x / scale).round(3).tolist()
    count = len(Assets._fields)
    print(f"BOTS = Assets{tuple(weights[:count])}")
    print(f"THEIRS = Assets{tuple(weights[count : 2 * count])}")
    print(f"STAGE = Stage{tuple(weights[2 * count :])}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000)
