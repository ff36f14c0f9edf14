"""Play seeded random matches on many boards beside two other referees, and stop at any disagreement.

It needs `open_spiel` and `kaggle-environments`. Install them and Plyground into a separate environment.
"""

import random

import pyspiel
from kaggle_environments import make

from plyground_games import Game, Position, game_named
from plyground_games.lines import LineGame

BOARDS, MATCHES = 60, 5


def random_board(family: str, longest: int, rng: random.Random) -> LineGame:
    columns, rows = rng.randint(3, longest), rng.randint(3, longest)
    line = rng.randint(3, min(7, max(columns, rows)))
    game = game_named(f"{family}:columns={columns},rows={rows},line={line}")
    assert isinstance(game, LineGame)
    return game


def random_match(game: Game, rng: random.Random) -> list[Position]:
    line = [game.position()]
    while line[-1].legal:
        line.append(line[-1].play(rng.choice(line[-1].legal)))
    return line


def rewards(end: Position) -> list[int]:
    assert end.outcome is not None
    return {1: [1, -1], 2: [-1, 1], None: [0, 0]}[end.outcome.winner]


def beside_open_spiel(game: LineGame, line: list[Position]) -> None:
    if game.falls:
        rules = pyspiel.load_game(
            "connect_four", {"columns": game.columns, "rows": game.rows, "x_in_row": game.line}
        )
    else:
        rules = pyspiel.load_game("mnk", {"m": game.columns, "n": game.rows, "k": game.line})
    state = rules.new_initial_state()
    for position, move in zip(line, line[-1].moves, strict=False):
        assert [action + 1 for action in state.legal_actions()] == list(position.legal), position
        state.apply_action(move - 1)
    assert (state.is_terminal(), state.returns()) == (True, rewards(line[-1])), line[-1]


def beside_kaggle(game: LineGame, line: list[Position]) -> None:
    env = make("connectx", {"columns": game.columns, "rows": game.rows, "inarow": game.line})
    for position in line[1:]:
        assert not env.done, position
        first, _ = env.step([position.moves[-1] - 1] * 2)
        assert tuple(first.observation.board) == position.cells, position
    assert (env.done, [agent.reward for agent in env.state]) == (True, rewards(line[-1])), line[-1]


def main() -> None:
    rng = random.Random(0)
    for family, longest in (("connect-four", 12), ("tic-tac-toe", 15)):
        for game in [random_board(family, longest, rng) for _ in range(BOARDS)]:
            for line in [random_match(game, rng) for _ in range(MATCHES)]:
                beside_open_spiel(game, line)
                if game.falls:
                    beside_kaggle(game, line)
        print(f"{family}: {BOARDS * MATCHES} matches on {BOARDS} random boards agree.")


if __name__ == "__main__":
    main()
