"""Readable messages for msgspec's errors: malformed JSON, or a value that does not fit its type."""

import re

import msgspec

from plyground_games.errors import quoted

# What decoding JSON can raise.
UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)
_KINDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
    "null": "null",
}
_BOUNDS = {"<=": "at most", ">=": "at least", ">": "above", "<": "below"}


def explained(error: Exception) -> str:
    """Return one sentence about an error that decoding or converting has raised."""
    if isinstance(error, msgspec.ValidationError):
        return _validation_message(error)
    if isinstance(error, RecursionError):
        return "This JSON is nested too deeply."
    if place := re.search(r"\(byte (\d+)\)", str(error)):
        return f"This is not JSON: it goes wrong at byte {int(place[1]) + 1}."
    return f"This is not JSON: it is {'cut short' if 'truncated' in str(error) else 'damaged'}."


def _validation_message(error: msgspec.ValidationError) -> str:
    fault, _, path = str(error).partition(" - at `")
    path = path.rstrip("`").lstrip("$.")
    if isinstance(error.__cause__, ValueError):  # One of our own checks, which has its own message.
        return f"{error.__cause__}."
    if field := re.fullmatch(r"Object (missing required|contains unknown) field `(.*)`", fault, re.DOTALL):
        name = quoted(f"{path}.{field[2]}".lstrip("."))
        return (
            f"The field {name} is missing."
            if field[1] == "missing required"
            else f"There is no field {name}."
        )
    subject = f"The field {quoted(path)}" if path else "The whole value"
    if value := re.fullmatch(r"Invalid (?:enum )?value (.*)", fault, re.DOTALL):
        return f"{subject} cannot be {quoted(value[1].strip(chr(39)))}."
    expected = _expected(fault)
    return f"{subject} must be {expected}." if expected else f"{subject} has a value that is not allowed."


def _expected(fault: str) -> str | None:
    if kinds := re.match(r"Expected `([^`]+)`, got", fault):
        return " or ".join(_KINDS.get(kind, kind) for kind in kinds[1].split(" | "))
    if bound := re.match(r"Expected `(\w+)`( of length)? (?:([<>]=?) )?(-?[\d.]+)", fault):
        amount = f"{_BOUNDS.get(bound[3], 'exactly')} {bound[4].removesuffix('.0')}"
        return f"{amount} {'characters' if bound[1] == 'str' else 'items'} long" if bound[2] else amount
    return None
