"""A line on standard error that says how far a long solve has got."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from plyground_ai.search.solving import Solver

_INTERVAL_S = 1.0


@contextmanager
def showing_progress(solver: Solver) -> Iterator[None]:
    started, before, done = time.monotonic(), solver.nodes, threading.Event()

    def show() -> None:
        width = 0
        while not done.wait(_INTERVAL_S):
            seconds, millions = time.monotonic() - started, (solver.nodes - before) / 1e6
            lower, upper = solver.known
            line = f"{seconds:.0f} s, {millions:,.0f} M nodes, score {lower} to {upper}. Ctrl-C stops."
            print(f"\r{line:{width}}", end="", file=sys.stderr, flush=True)
            width = len(line)
        print(f"\r{'':{width}}\r" * bool(width), end="", file=sys.stderr, flush=True)

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
