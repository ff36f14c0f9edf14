"""Learn the solver's move ordering: `python scripts/tune_ordering.py [STEPS] [GAME...]` prints new weights.

The loss is the solver's own node count, on random positions that belong to no benchmark. Each step
solves one position with all weights nudged one way, then the other, and leans towards the cheaper
(simultaneous perturbation). Teaching the ordering to predict each position's cheapest move does far
worse: it no longer reaches the same positions by different routes, so the table stops helping.
"""

import math
import random
import sys

import numpy as np

from plyground_ai.kernels.boards import board_of
from plyground_ai.kernels.solver.ordering import LEARNED, Weights
from plyground_ai.search.solver import new_solver
from plyground_games import Game, Position, game_named

NUDGE, RATE = 3.0, 0.6
NODES = range(5_000, 300_000)


def quiet_position(game: Game, rng: random.Random) -> Position:
    while True:
        position = game.position()
        for _ in range(game.max_plies - rng.randint(26, 31)):
            tried = map(position.play, position.legal)
            safe = [each for each in tried if not each.outcome and not board_of(each).winning()]
            if not safe or board_of(position).winning():
                break
            position = rng.choice(safe)
        else:
            return position


def main(steps: int, games: list[Game]) -> None:
    rng, solvers = random.Random(1), {game: new_solver(game, book=False, table_mib=4) for game in games}

    def nodes(weights: np.ndarray, position: Position) -> int:
        solver = solvers[position.game]
        solver.order_by(Weights(*weights.round().astype(int)))
        solver.clear()
        before = solver.nodes
        solver.score(position)
        return solver.nodes - before

    weights = average = np.array(LEARNED, dtype=float)
    for step in range(steps):
        if step % 6 == 0:
            while nodes(weights, position := quiet_position(rng.choice(games), rng)) not in NODES:
                pass
        nudge = np.array([rng.choice((-NUDGE, NUDGE)) for _ in weights])
        slope = math.log(nodes(weights + nudge, position) / nodes(weights - nudge, position))
        weights = weights - RATE * (1 - 0.7 * step / steps) * nudge * np.clip(slope, -0.7, 0.7)
        average = average + (weights - average) * 5 / steps
    for name, weight in zip(Weights._fields, average, strict=True):
        print(f"    {name}: int = {round(weight)}")


if __name__ == "__main__":
    main(
        int(sys.argv[1]) if len(sys.argv) > 1 else 8000,
        [game_named(name) for name in sys.argv[2:] or ["connect-four"]],
    )
