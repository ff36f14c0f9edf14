"""A class of up to 400 against two baselines: time, memory and processes, and what the sandbox costs."""

import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.reference import ROOT


def graded(students: int, sandbox: str) -> tuple[float, float, int]:
    """Return the whole command's seconds, and its peak MiB and processes, with all that it starts."""
    with tempfile.TemporaryDirectory() as folder:
        for number in range(students):
            shutil.copytree(ROOT / "examples/class/alpha", Path(folder, "class", f"student{number}"))
        command = [
            sys.executable,
            "-m",
            "plyground_clients",
            "ladder",
            "connect-four",
            sandbox,
            "--workers",
            "2",
        ]
        command += [
            "--submissions",
            f"{folder}/class",
            "--adapter",
            ROOT / "examples/adapters/player_class.py",
        ]
        command += ["--baseline", "random", "--baseline", "medium", "--format", "baselines", "--pairs", "5"]
        started, mib, processes = time.perf_counter(), 0.0, 0
        ladder = psutil.Popen(
            [*command, "--db", f"{folder}/db"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        while ladder.poll() is None:
            with suppress(psutil.Error):
                family = [ladder, *ladder.children(recursive=True)]
                mib = max(mib, sum(each.memory_info().rss for each in family) / 2**20)
                processes = max(processes, len(family))
                ladder.wait(0.5)
        assert ladder.returncode == 0
    return time.perf_counter() - started, mib, processes


if __name__ == "__main__":
    graded(2, "--sandbox")  # Compiles whatever is not yet.
    seconds = {}
    for run in [(100, "--no-sandbox"), (100, "--sandbox"), (400, "--sandbox")]:
        seconds[run], mib, processes = graded(*run)
        print(f"{run[0]} students, {run[1]}: {seconds[run]:.1f} s, {mib:.0f} MiB, {processes} processes")
    print(f"The sandbox runs at {seconds[100, '--no-sandbox'] / seconds[100, '--sandbox']:.0%} of the speed.")
    print(
        f"Four times the class takes {seconds[400, '--sandbox'] / seconds[100, '--sandbox']:.1f} "
        "times as long."
    )
