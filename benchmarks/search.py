"""The tuned alpha-beta: its nodes, its speed, what each ply is worth, and how it keeps time."""

import math
import time
from itertools import pairwise
from statistics import fmean

from matplotlib import pyplot

from benchmarks.duels import Estimate, duel, openings
from benchmarks.plots import save
from benchmarks.reference import known_scores
from plyground_ai import choose
from plyground_ai.bots.built_in import warm_up

BRANCHING = 7
PAIRS = 300


def plot_nodes() -> None:
    _, axes = pyplot.subplots(figsize=(7, 4.2))
    curves = [("minimax", "minimax:", 9), ("textbook alpha-beta", "alphabeta:textbook=true,", 9)]
    for label, bot, deepest in [*curves, ("tuned alpha-beta", "alphabeta:", 16)]:
        plies = range(1, deepest + 1)
        nodes = [
            fmean(choose(f"{bot}ply={ply},seed=1", each).nodes for each in openings(10)) for ply in plies
        ]
        axes.semilogy(plies, nodes, marker="o", markersize=4, label=label)
        print(f"{label}: mean nodes at ply 8: {nodes[7]:,.0f}")
    axes.semilogy(
        range(1, 11), [BRANCHING**ply for ply in range(1, 11)], "k--", linewidth=1, label="$b^d$, b = 7"
    )
    axes.semilogy(range(1, 17), [BRANCHING ** (ply / 2) for ply in range(1, 17)], "k:", label="$b^{d/2}$")
    axes.set(xlabel="ply (d)", ylabel="nodes a move", title="Connect Four: mean of 10 positions with 6 discs")
    axes.legend()
    save("nodes")


def measure_ply_12() -> None:
    choices = [choose("alphabeta:ply=12,seed=1", position) for position, _ in known_scores("begin-medium")]
    leaves, ideal = fmean(each.leaves for each in choices), 2 * BRANCHING**6 - 1
    print(f"ply 12 on begin-medium: {leaves:,.0f} leaves, {leaves / ideal:.2f} of the ideal tree's {ideal:,}")
    print(f"  {1000 * fmean(each.seconds for each in choices):.1f} ms a move")


def measure_strength() -> None:
    for weaker, stronger in pairwise([1, 2, 4, 6, 8, 12]):
        share = Estimate.of(duel(f"alphabeta:ply={stronger}", f"alphabeta:ply={weaker}", PAIRS))
        print(f"ply {stronger} against ply {weaker}: {share} % of the points in {PAIRS} pairs")


def measure_timekeeping() -> None:
    for limit_s in (0.01, 0.1, 1):
        worst_s = -math.inf
        for bot in ("minimax:", "alphabeta:", "alphabeta:textbook=true,"):
            for position in openings(10)[: 3 if limit_s == 1 else 10]:
                started = time.perf_counter()
                choose(f"{bot}time={limit_s}", position)
                worst_s = max(worst_s, time.perf_counter() - started - limit_s)
        print(f"time={limit_s}: at worst {1000 * worst_s:.1f} ms over")


if __name__ == "__main__":
    warm_up()
    measure_ply_12()
    measure_timekeeping()
    measure_strength()
    plot_nodes()
