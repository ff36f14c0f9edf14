"""The MOVES argument: one position, or one a line of standard input."""

import io
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer

from plyground_ai import BadBot
from plyground_clients.cli.support.output import BAD_INPUT, print_error
from plyground_games import BadInput, Game, Position, parse_position

MAX_LINE_CHARACTERS = 4096


def for_each_position(game: Game, moves: str, answer: Callable[[Position], None]) -> None:
    """Answer each position. A bad line is reported and skipped, and makes the exit code 2."""
    with interruptible():
        if moves != "-":
            answer(parse_position(game, moves))
            return
        failed = False
        for number, line in enumerate(_lines(), start=1):
            try:
                if words := line.split():
                    answer(parse_position(game, words[0]))
            except BadBot:
                raise
            except BadInput as error:
                print_error(f"Line {number}: {error}")
                failed = True
    if failed:
        raise typer.Exit(BAD_INPUT)


@contextmanager
def interruptible() -> Iterator[None]:
    """Let Ctrl-C end the process outright, since compiled code never runs Python's handler."""
    usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


def _lines() -> Iterator[str]:
    """Yield the start of each line. Only its first word counts, so the rest is discarded."""
    stream = sys.stdin
    if isinstance(stream, io.TextIOWrapper):
        utf16 = stream.buffer.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff")
        stream.reconfigure(encoding="utf-16" if utf16 else "utf-8-sig", errors="replace", newline=None)
    while line := stream.readline(MAX_LINE_CHARACTERS):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = stream.readline(MAX_LINE_CHARACTERS)
        yield line
