"""How commands report: results on standard output, and trouble on standard error."""

import sys
from pathlib import Path

import msgspec

from plyground_games.errors import BadInput, harmless

FAILED, BAD_INPUT = 1, 2


def complain(message: str) -> None:
    print(f"plyground: {harmless(message)}", file=sys.stderr)


def print_json(value: object) -> None:
    print(msgspec.json.format(msgspec.json.encode(value), indent=0).decode())


def write_file(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from None
