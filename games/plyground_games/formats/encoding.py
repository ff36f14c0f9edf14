"""The one place where a user's bytes become text."""

import codecs
import io
from functools import partial
from typing import IO

from plyground_games.errors import BadInput, quoted

_NARROW = ["utf_8", "cp1252"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
_BLOCK_BYTES = 64 * 1024
_NOT_TEXT = "This is not a text file. Unpack an archive first, and from a spreadsheet save it as CSV."


class UnknownEncoding(BadInput):
    """A command that takes `--encoding` adds that as a way out."""


def encoding_of(sample: bytes) -> str:
    """Return the encoding, among those that docs/files.md names, or raise BadInput."""
    if not _is_telling(sample):
        return "utf_8"
    from charset_normalizer import from_bytes

    fitting = from_bytes(sample, cp_isolation=_WIDE if b"\0" in sample else _NARROW)
    if (best := fitting.best()) is None:
        if b"\0" in sample:
            raise BadInput(_NOT_TEXT)
        raise UnknownEncoding("This is not text in UTF-8, UTF-16, UTF-32 or Windows-1252. Save it as UTF-8.")
    return "utf_8" if any("utf_8" in each.could_be_from_charset for each in fitting) else best.encoding


def as_text(file: IO[bytes], encoding: str | None = None) -> io.TextIOWrapper:
    """Open a seekable file as text. All of it is checked first, so that none of a damaged one is used."""
    chosen = encoding or encoding_of(_telling_part(file))
    file.seek(0)
    text, line = io.TextIOWrapper(file, chosen), 1
    try:
        while part := text.readline(_BLOCK_BYTES):
            line += part.endswith("\n")
    except UnicodeError as error:
        line += error.object[: error.start].count(b"\n") if isinstance(error, UnicodeDecodeError) else 0
        raise UnknownEncoding(f"Line {line} is not text in {title_of(chosen)}. Save it as UTF-8.") from None
    text.seek(0)
    return text


def decoded(content: bytes) -> str:
    """Return a small file's text, or raise BadInput."""
    return as_text(io.BytesIO(content)).read().removeprefix("\ufeff").rstrip("\x1a")


def checked_encoding(name: str) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(), name).encoding
    except (LookupError, ValueError):
        raise BadInput(f"There is no encoding {quoted(name)}. Examples are cp1251 and shift_jis.") from None


def title_of(encoding: str) -> str:
    return codecs.lookup(encoding).name.upper().replace("CP125", "Windows-125")


def notes_on(text: io.TextIOWrapper) -> list[str]:
    """Name the encoding unless it is Unicode, since then it is a guess."""
    title = title_of(text.encoding)
    return [] if title.startswith("UTF") else [f"It was read as {title}. Use --encoding to name another."]


def _is_telling(block: bytes) -> bool:
    return not block.isascii() or b"\0" in block


def _telling_part(file: IO[bytes]) -> bytes:
    """Return the first block that is more than ASCII, up to the end of a character."""
    for block in iter(partial(file.read, _BLOCK_BYTES), b""):
        if _is_telling(block):
            while not block[-4:].isascii() and len(block) < 2 * _BLOCK_BYTES and (more := file.read(4)):
                block += more
            return block
    return b""
