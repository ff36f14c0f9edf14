"""Errors whose message is one sentence, fit to show to the person who caused them."""

import unicodedata
from typing import Any

import msgspec

# What decoding JSON can raise.
UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)
_SHOWN_CHARACTERS = 40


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
    """Replace control characters and surrogates with ?, so that the text is safe to print in a terminal."""
    return "".join(
        "?" if unicodedata.category(character) in ("Cc", "Cs") else character for character in text
    )
