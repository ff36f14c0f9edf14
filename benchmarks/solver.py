"""The solver beside BitBully: one thread, no book, tables emptied before each position, interleaved.

With the argument `check`, it solves all of Pons's positions without the book instead.
"""

import sys
import time

from bitbully.bitbully_core import BitBullyCore, BoardCore

from benchmarks.reference import CONNECT_FOUR, SETS, known_scores
from plyground_ai.search.solver import solver_for
from plyground_games import Position

RACES = {"begin-medium": 200, "begin-hard": 20}


def ours(position: Position) -> tuple[int, int, float]:
    """Return the score, the nodes and the seconds."""
    solver = solver_for(CONNECT_FOUR, book=False)
    solver.clear()
    nodes, started = solver.nodes, time.perf_counter()
    score = solver.score(position)
    return score, solver.nodes - nodes, time.perf_counter() - started


def theirs(core: BitBullyCore, driver: str, position: Position) -> tuple[int, int, float]:
    board = BoardCore()
    board.setBoard([move - 1 for move in position.moves])
    core.resetTranspositionTable()
    core.resetNodeCounter()
    started = time.perf_counter()
    score = core.mtdf(board, 0) if driver == "mtdf" else core.nullWindow(board)
    return score, core.getNodeCounter(), time.perf_counter() - started


def race(name: str, count: int) -> None:
    core = BitBullyCore()
    solvers = {
        "Plyground": ours,
        "BitBully mtdf": lambda position: theirs(core, "mtdf", position),
        "BitBully nullWindow": lambda position: theirs(core, "nullWindow", position),
    }
    nodes, seconds = dict.fromkeys(solvers, 0), dict.fromkeys(solvers, 0.0)
    for position, known in known_scores(name)[:count]:
        for label, solve in solvers.items():
            score, visited, taken_s = solve(position)
            assert score == known, (label, position.moves)
            nodes[label] += visited
            seconds[label] += taken_s
    for label in solvers:
        print(
            f"{name} ({count}), {label}: {1000 * seconds[label] / count:.1f} ms, "
            f"{nodes[label] / count / 1e6:.2f} M nodes, "
            f"{seconds[label] / seconds['Plyground']:.2f} times our time"
        )


def check() -> None:
    for name in SETS:
        results = [(ours(position), known) for position, known in known_scores(name)]
        right = sum(score == known for (score, _, _), known in results)
        print(
            f"{name}: {right} of {len(results)} right in {sum(taken for (_, _, taken), _ in results):.1f} s"
        )


if __name__ == "__main__":
    if sys.argv[1:] == ["check"]:
        check()
    else:
        for name, count in RACES.items():
            race(name, count)
