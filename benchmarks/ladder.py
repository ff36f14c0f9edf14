"""A ladder's speed beside kaggle-environments, its gain from a second worker, and its memory.

`python -m benchmarks.ladder PYTHON`, where PYTHON has kaggle-environments installed. Our times are those of
the whole command, with its start-up and every match stored. Kaggle's leave start-up out, so ours are also
given less the time of a ladder with one pair. A machine's speed drifts, so the two take turns, and the
median of the rounds is given with their range.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

ROUNDS = 7
AGENT = """
import random
def agent(observation, configuration):
    return random.choice([c for c in range(configuration.columns) if observation.board[c] == 0])
"""
KAGGLE = """
import sys, time
from kaggle_environments import make
environment, started = make("connectx"), time.perf_counter()
for _ in range(300):
    environment.run([sys.argv[1]] * 2)
print(300 / (time.perf_counter() - started))
"""


def ladder(bot: str, copies: int, pairs: int, workers: int) -> tuple[float, float]:
    """Return the matches a second, and the peak MiB of the ladder and its workers together."""
    bots = [f"{bot}{',' if ':' in bot else ':'}name=bot{number}" for number in range(copies)]
    with tempfile.TemporaryDirectory() as folder:
        options = ["--pairs", str(pairs), "--workers", str(workers), "--db", f"{folder}/ladder.db"]
        command = [sys.executable, "-m", "plyground_clients", "ladder", "connect-four", *bots, *options]
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            try:
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children()]))
                process.wait(0.2)
            except psutil.Error:
                continue
        assert process.returncode == 0
    return copies * (copies - 1) * pairs / (time.perf_counter() - started), peak / 2**20


def in_turn(python: str, ours: str, theirs: str, copies: int) -> tuple[float, float, float]:
    """Return the matches a second of Kaggle, of our whole command, and of that without its start-up."""
    output = subprocess.check_output([python, "-c", KAGGLE, theirs], text=True, stderr=subprocess.DEVNULL)
    rate, of_one_pair = (ladder(ours, copies, pairs, workers=1)[0] for pairs in (100, 1))
    return float(output.split()[-1]), rate, 99 / (100 / rate - 1 / of_one_pair)


def beside_kaggle(python: str) -> None:
    cores = psutil.Process().cpu_affinity()
    psutil.Process().cpu_affinity(cores[:1])
    with tempfile.TemporaryDirectory() as folder:
        (agent := Path(folder, "agent.py")).write_text(AGENT)
        for label, ours, theirs, copies in [
            ("built in", "random", "random", 16),
            ("a file", f"kaggle:file={agent}", agent, 4),
        ]:
            rounds = np.array([in_turn(python, ours, theirs, copies) for _ in range(ROUNDS)])
            kaggle, whole, steady = rounds.T
            print(f"{label}, one core: Kaggle plays {np.median(kaggle):.1f} matches/s")
            for what, rates in [("the whole command", whole), ("without start-up", steady)]:
                low, middle, high = np.percentile(rates / kaggle, [0, 50, 100])
                print(
                    f"  {what}: {np.median(rates):.0f} matches/s,",
                    f"{middle:.1f} times ({low:.1f} to {high:.1f})",
                )
    psutil.Process().cpu_affinity(cores)


if __name__ == "__main__":
    beside_kaggle(sys.argv[1])
    one, two = (ladder("alphabeta:ply=10", copies=4, pairs=80, workers=workers)[0] for workers in (1, 2))
    print(f"ply-10 bots: {one:.1f} matches/s on one worker, {two:.1f} on two: {two / one:.2f} times")
    for pairs in (42, 417):
        print(f"{240 * pairs:,} matches: {ladder('random', 16, pairs, workers=2)[1]:.0f} MiB at most")
