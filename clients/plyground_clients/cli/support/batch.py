"""The MOVES argument: one position, or one a line of standard input."""

import io
import re
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer

from plyground_ai import BadBot
from plyground_clients.cli.support.output import BAD_INPUT, print_error
from plyground_games import BadInput, Game, Position, parse_position
from plyground_games.formats.encoding import encoding_of

MAX_LINE_CHARACTERS = 4096
_ONE_MOVE = re.compile(r"[1-9]")


def for_each_position(game: Game, moves: str, answer: Callable[[Position], None]) -> None:
    """Answer each position. A bad line is reported and skipped, and makes the exit code 2."""
    with interruptible():
        if moves != "-":
            answer(parse_position(game, moves))
            return
        failed = False
        for number, line in enumerate(_lines(), start=1):
            try:
                if line.split():
                    answer(parse_position(game, _moves_in(line, number)))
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


def _moves_in(line: str, number: int) -> str:
    """Return a line's moves: its first word, as in `4453 -2`, or all of them, as in `4 4 5 3`."""
    words = line.partition("#")[0].replace(", ", " ").split() or line.split()
    if len(words) > 2 and all(_ONE_MOVE.fullmatch(word) for word in words):
        return ",".join(words)
    if len(words) > 1 and _ONE_MOVE.fullmatch(words[0]) and _ONE_MOVE.fullmatch(words[1]):
        hint = f"For more, write {words[0]},{words[1]}."
        print_error(f"Line {number}: The position was taken to be {words[0]} alone. {hint}")
    return words[0]


def _lines() -> Iterator[str]:
    """Yield the start of each line. The rest can only be a comment."""
    stream = sys.stdin
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding=encoding_of(stream.buffer.peek()), errors="replace", newline=None)
    while line := stream.readline(MAX_LINE_CHARACTERS):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = stream.readline(MAX_LINE_CHARACTERS)
        yield line.lstrip("\ufeff")
