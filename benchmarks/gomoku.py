"""The levels against a bot that searches chains of fours, on 15x15.

`python -m benchmarks.gomoku [BOT PAIRS]`. Matches begin on the empty board, and the seats alternate.
The threat bot often fails to finish a match that it has won by force, so those are counted too.
"""

import multiprocessing
import random
import sys
from typing import NamedTuple

import numpy as np

from benchmarks import threat_bot
from benchmarks.duels import Estimate, points
from plyground_ai import choose
from plyground_games import Position, format_moves, game_named

GOMOKU = game_named("tic-tac-toe:columns=15,line=5,rows=15")
TRIALS = [("expert", 50), ("perfect", 25)]


class Played(NamedTuple):
    """A match as our bot had it. It `was_lost` if it ever proved a win for its opponent."""

    end: Position
    points: float
    was_lost: bool
    seconds: list[float]


def play(bot: str, number: int) -> Played:
    position, seat, choices = GOMOKU.position(), 1 + number % 2, []
    random.seed(number)
    while not position.outcome:
        if position.turn == seat:
            choices.append(choose(f"{bot}{',' if ':' in bot else ':'}seed={number}", position))
        position = position.play(choices[-1].move if position.turn == seat else threat_bot.choose(position))
    was_lost = any(each.exact and each.score < 0 for each in choices)
    return Played(position, points(position, seat), was_lost, [each.seconds for each in choices])


if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool() as pool:
        for bot, pairs in [(sys.argv[1], int(sys.argv[2]))] if sys.argv[1:] else TRIALS:
            matches = pool.starmap(play, [(bot, each) for each in range(2 * pairs)], 1)
            scores, ms = (
                [each.points for each in matches],
                1000 * np.concatenate([each.seconds for each in matches]),
            )
            print(
                f"{bot}: {Estimate.of(scores)}% of the points, {scores.count(0)} of {len(scores)} lost,",
                f"{sum(each.was_lost for each in matches)} lost by force at some time;",
                f"{ms.mean():.0f} ms a move, and at most {ms.max():.0f}",
                flush=True,
            )
            for each in matches:
                if each.was_lost or not each.points:
                    print(f"  {each.points:g} for {format_moves(each.end.moves, GOMOKU)}", flush=True)
