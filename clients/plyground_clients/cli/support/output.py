"""How commands report: results on standard output, and errors on standard error."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import msgspec

from plyground_games.errors import BadInput, sanitize

FAILED, BAD_INPUT = 1, 2


def print_error(message: str) -> None:
    print(f"plyground: {sanitize(message)}", file=sys.stderr)


def print_json(value: object) -> None:
    print(msgspec.json.format(msgspec.json.encode(value), indent=0).decode())


def write_file(path: Path, content: bytes) -> None:
    with atomic_write(path) as file:
        file.write(content)


@contextmanager
def atomic_write(path: Path) -> Iterator[IO[bytes]]:
    """Write to a temporary file and rename it, so that a failure leaves the old file intact."""
    special = path.exists() and not path.is_file()
    target = path if special else path.resolve()
    draft = target if special else target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            yield file
        if not special:
            draft.replace(target)
    except OSError as error:
        if isinstance(error, ConnectionError):
            raise
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if not special:
            with suppress(OSError):
                draft.unlink()
