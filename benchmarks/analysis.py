"""How long it takes to explain human matches, with the book and an empty table."""

import time

import numpy as np

from benchmarks.reference import CONNECT_FOUR, human_matches
from plyground_ai import analyze
from plyground_ai.search.solver import solver_for


def cold_ms(work, position) -> float:
    solver_for(CONNECT_FOUR).clear()
    started = time.perf_counter()
    work(position)
    return 1000 * (time.perf_counter() - started)


def report(label: str, times_ms: list[float]) -> None:
    median, p90, p99, worst = np.percentile(times_ms, [50, 90, 99, 100])
    print(
        f"{label} ({len(times_ms):,}), ms: median {median:.1f}, p90 {p90:.0f}, p99 {p99:.0f}, max {worst:.0f}"
    )


if __name__ == "__main__":
    solver, matches = solver_for(CONNECT_FOUR), human_matches()
    positions = [CONNECT_FOUR.position(end.moves[:ply]) for end in matches for ply in range(len(end.moves))]
    times_ms = {position: cold_ms(solver.scores, position) for position in dict.fromkeys(positions)}
    report("all moves of a position", [times_ms[position] for position in positions])
    print(f"the empty board's score: {cold_ms(solver.score, CONNECT_FOUR.position()):.0f} ms")
    report("a whole finished match", [cold_ms(analyze, end) for end in matches if end.outcome])
