"""The levels' strength, from a round robin on the empty board, and how their blunders compare with people's.

Bots given after the game's name are rated instead of the levels.
"""

import math
import multiprocessing
import sys
from itertools import combinations

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.duels import play_out, points
from benchmarks.reference import human_records
from plyground_ai.bots.levels import LEVELS
from plyground_ai.human.model import model_for
from plyground_ai.human.predictor import Predictor
from plyground_ai.kernels.boards import board_of
from plyground_games import GAMES, game_named

PAIRS = {"connect-four": 300, "tic-tac-toe": 1500}
ELO_PER_LOG_ODDS = 400 / math.log(10)
# Pairings further apart than this are foregone conclusions.
REACH = 2
# A move is odd if the model gives it less than this.
ODD = 0.02


def pairs_for(game):
    return PAIRS.get(game.name, 40 if game.max_plies <= 64 else 12)


def pairing(task):
    game, one, two = task
    start = game_named(game).position()
    seats = [(one, two), (two, one)] * pairs_for(game_named(game))
    return [
        (first, second, play_out(start, first, second, seed)) for seed, (first, second) in enumerate(seats)
    ]


def ratings(bots, results):
    """Fit all ratings at once, with a term for moving first. The first bot is 0."""
    design = np.zeros((len(results), len(bots) + 1))
    for row, (first, second, _) in zip(design, results, strict=True):
        row[[bots.index(first), bots.index(second), -1]] = 1, -1, 1
    design, scores = design[:, 1:], np.array([points(end, 1) for _, _, end in results])

    def loss(strengths):
        odds = design @ strengths
        return np.sum(np.logaddexp(0, odds) - scores * odds), design.T @ (expit(odds) - scores)

    fitted = minimize(loss, np.zeros(len(bots)), jac=True).x
    expected = expit(design @ fitted)
    # The sandwich estimate, since draws make results vary less than wins and losses alone would.
    bread = np.linalg.inv(design.T * (expected * (1 - expected)) @ design)
    covariance = bread @ (design.T * (scores - expected) ** 2 @ design) @ bread
    steps = np.eye(len(bots) - 1, len(bots)) - np.eye(len(bots) - 1, len(bots), k=-1)
    errors = 1.96 * np.sqrt(np.diag(steps @ covariance @ steps.T))
    return ELO_PER_LOG_ODDS * np.append(0, fitted[:-1]), ELO_PER_LOG_ODDS * np.append(0, errors)


def style(game, moves) -> str:
    predictor = Predictor(game, model_for(game).people())
    wins, blocks, odd = [], [], []
    for position, move in moves:
        board = board_of(position)
        threatened = type(board)(board.theirs, board.mine).winning()
        if board.winning():
            wins.append(not board.cell(move) & board.winning())
        elif threatened.bit_count() == 1:
            blocks.append(board.cell(move) != threatened)
        odd.append(predictor.probabilities(position)[move] < ODD)
    return (
        f"misses {np.mean(wins):.0%} of wins, {np.mean(blocks):.0%} of blocks; {np.mean(odd):.1%} odd moves"
    )


def moves_by(end, plies):
    return [(end.game.position(end.moves[:ply]), end.moves[ply]) for ply in plies]


def measure(game, bots, pool):
    tasks = [(game.name, bots[a], bots[b]) for a, b in combinations(range(len(bots)), 2) if b - a <= REACH]
    results = [result for part in pool.imap(pairing, tasks) for result in part]
    elos, errors = ratings(bots, results)
    print(f"{game.title}, {pairs_for(game)} pairs a pairing")
    for index, bot in enumerate(bots):
        own = [(end, seats.index(bot)) for *seats, end in results if bot in seats][:1000]
        moves = [each for end, seat in own for each in moves_by(end, range(seat, len(end.moves), 2))]
        step = f"{elos[index] - elos[max(0, index - 1)]:+.0f} ± {errors[index]:.0f}"
        print(f"  {bot}: Elo {elos[index]:.0f} ({step})", style(game, moves) if game.is_usual else "")
    if not game.is_usual:
        return
    records = human_records(game)
    people = [moves_by(each.end, [ply for ply, mover in enumerate(each.movers) if mover]) for each in records]
    print(f"  people: {style(game, [move for match in people for move in match])}")


if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool() as pool:
        for name in sys.argv[1:2] or GAMES:
            measure(game_named(name), sys.argv[2:] or [*LEVELS, "perfect"], pool)
