"""`plyground puzzles`."""

import random
import sys
from itertools import islice
from typing import Annotated

from typer import Option

from plyground_clients.cli.support.batch import interruptible
from plyground_clients.cli.support.options import GameName, Json
from plyground_clients.cli.support.output import print_json
from plyground_games import Game, format_moves, game_named
from plyground_games.puzzles import Puzzle


def puzzles(
    game: GameName,
    count: Annotated[int, Option(min=1, max=100_000)] = 5,
    seed: Annotated[int | None, Option(help="The same seed gives the same puzzles.")] = None,
    json: Json = False,
) -> None:
    """Make puzzles from the human model's own play, each proven by the solver."""
    from plyground_ai.puzzles.mining import Miner
    from plyground_ai.puzzles.stock import as_json

    rules, found = game_named(game), list[Puzzle]()
    with interruptible():
        for puzzle in islice(Miner(rules).generate(random.getrandbits(64) if seed is None else seed), count):
            found.append(puzzle)
            if json:
                print_json(as_json(puzzle, rules))
            else:
                _show(len(found), puzzle, rules)
    if len(found) < count:
        print(f"The model's play has only {len(found)} distinct puzzles in {rules.title}.", file=sys.stderr)
    for number, puzzle in enumerate(() if json else found, start=1):
        print(f"Solution {number}: {' '.join(map(str, puzzle.solution))} ({puzzle.theme.replace('_', ' ')})")


def _show(number: int, puzzle: Puzzle, game: Game) -> None:
    from plyground_clients.terminal.board import board_text
    from plyground_clients.terminal.text import MARKS, console

    position = game.position(puzzle.moves)
    task = f"wins in {len(puzzle.solution) // 2 + 1}" if puzzle.goal == "win" else "has one move that holds"
    print(
        f"Puzzle {number}, rated {puzzle.rating}: after {format_moves(puzzle.moves, game)}, "
        f"{MARKS[position.turn]} {task}."
    )
    console().print(board_text(position), end="\n\n")
