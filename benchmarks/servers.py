"""Real servers for the length of a measurement."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import psutil

PLYGROUND = [sys.executable, "-m", "plyground_clients"]


class Served(NamedTuple):
    url: str
    process: psutil.Popen


@contextmanager
def listening(*command: object) -> Iterator[Served]:
    """Run a program that prints `listening on URL` when it is ready."""
    with psutil.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        try:
            line = process.stdout.readline()
            assert line.startswith("listening on "), "The server did not start."
            yield Served(line.split()[-1], process)
        finally:
            if process.poll() is None:
                process.terminate()


@contextmanager
def served(*options: object) -> Iterator[Served]:
    with listening(
        *PLYGROUND, "serve", "--port", 0, "--workers", 2, "--log-level", "warning", *options
    ) as server:
        yield server
