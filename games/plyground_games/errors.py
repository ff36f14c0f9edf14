"""Errors whose message is one sentence, fit to show to the person who caused them."""

import re
from typing import Any

_SHOWN_CHARACTERS = 40
# Control characters, line and paragraph separators, direction marks and overrides, and surrogates.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class BadInput(ValueError):
    """Something that a person typed or sent cannot be used."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Let an error cross from a worker process, whatever arguments its subclass takes."""
        return ValueError.__new__, (type(self), *self.args), self.__dict__


class IllegalMove(BadInput):
    """The rules do not allow this move here."""


def quoted(text: str) -> str:
    """Quote user input for a message: truncated, and with control characters escaped."""
    return repr(text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "...")


def sanitize(text: str) -> str:
    """Replace with ? whatever could steer a terminal, break a line, or reverse the text after it."""
    return _UNSAFE.sub("?", text)


def escape_json(text: str) -> str:
    """Make one line of JSON as safe as `sanitize` would, without changing its value."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
