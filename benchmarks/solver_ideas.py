"""What each of the solver's ideas is worth: its time and nodes with that one changed.

Each variant is compiled in a process of its own, with one function or constant replaced.
"""

import multiprocessing
import os
import tempfile
import time

from benchmarks.reference import CONNECT_FOUR, known_scores

POSITIONS = {"begin-medium": 100, "begin-hard": 8}


def unchanged():
    pass


def without_following_up():
    from plyground_ai.kernels.jit import inline
    from plyground_ai.kernels.solver import follow_up

    follow_up.holds = inline(lambda after, own_threats, discs, grid: False)


def only_the_second_player_follows_up():
    from plyground_ai.kernels.jit import inline
    from plyground_ai.kernels.solver import follow_up

    claimed = follow_up.claimed
    follow_up.claimed = inline(
        lambda after, threats, discs, grid: 0 if discs & 1 else claimed(after, threats, discs, grid)
    )


def ordering_by_threats_and_centre_alone():
    from plyground_ai.kernels.solver.ordering import LEARNED, Weights

    nothing = Weights(*[0] * len(LEARNED))
    return nothing._replace(threat=10, second_threat=10, centre=1, middle_three=1, middle_five=1)


def one_large_table():
    from plyground_ai.kernels.solver import table

    table.FEW_CELLS = -1


def without_vector_instructions():
    os.environ["NUMBA_LOOP_VECTORIZE"] = "0"


VARIANTS = [
    unchanged,
    without_following_up,
    only_the_second_player_follows_up,
    ordering_by_threats_and_centre_alone,
    one_large_table,
    without_vector_instructions,
]


def measure(variant):
    with tempfile.TemporaryDirectory() as cache:
        os.environ["PLYGROUND_CACHE"] = cache
        weights = variant()
        from plyground_ai.search.solver import new_solver

        solver = new_solver(CONNECT_FOUR, book=False)
    if weights:
        solver.order_by(weights)
    costs = []
    for name, count in POSITIONS.items():
        nodes, seconds = solver.nodes, 0.0
        for position, known in known_scores(name)[:count]:
            solver.clear()
            started = time.perf_counter()
            assert solver.score(position) == known
            seconds += time.perf_counter() - started
        costs += [seconds, solver.nodes - nodes]
    return costs


if __name__ == "__main__":
    print("time and nodes on begin-medium, then on begin-hard, relative to the solver as it is")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        rows = pool.map(measure, VARIANTS, chunksize=1)
    for variant, row in zip(VARIANTS, rows, strict=True):
        print(*(f"{cost / usual:5.2f}" for cost, usual in zip(row, rows[0], strict=True)), variant.__name__)
