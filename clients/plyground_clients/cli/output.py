"""How commands report: results on standard output, and trouble on standard error."""

import sys

import msgspec

from plyground_games.errors import harmless

FAILED, BAD_INPUT = 1, 2


def complain(message: str) -> None:
    print(f"plyground: {harmless(message)}", file=sys.stderr)


def print_json(value: object) -> None:
    print(msgspec.json.format(msgspec.json.encode(value), indent=0).decode())
