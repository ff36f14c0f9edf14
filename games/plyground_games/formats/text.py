"""ParsedMoves a text file line by line, in any common encoding and with any line ending."""

import codecs
import io
from collections.abc import Iterator
from typing import IO

from plyground_games.errors import BadInput

Line = tuple[int, str]
MAX_LINE_CHARACTERS = 4 * 1024 * 1024
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_NOT_TEXT = "This is not a text file. Unpack an archive first, and from a spreadsheet save it as CSV."
_SIGNATURES = (b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0", b"SQLite format", b"\x89PNG", b"%PDF")


class LineError(BadInput):
    """Something wrong at a line of a file."""

    def __init__(self, line: int, cause: object) -> None:
        super().__init__(f"Line {line}: {cause}")
        self.line, self.cause = line, str(cause)


def lines_in(file: IO[bytes]) -> Iterator[Line]:
    """Yield a file's lines from its start, numbered from 1, without their endings."""
    file.seek(0)
    start = file.read(16)
    if start.startswith(_SIGNATURES):
        raise BadInput(_NOT_TEXT)
    file.seek(0)
    encoding = _encoding(start)
    text = io.TextIOWrapper(file, encoding, "surrogateescape" if encoding == "utf-8" else "replace")
    try:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS + 1), ""), start=1):
            if len(line) > MAX_LINE_CHARACTERS:
                raise LineError(number, f"A line has at most {MAX_LINE_CHARACTERS:,} characters.")
            if "\0" in line and number == 1:
                raise BadInput(_NOT_TEXT)
            # Files that were joined have byte-order marks in the middle too.
            yield number, _with_cp1252_fallback(line).rstrip("\n\x1a").lstrip("\ufeff")
    finally:
        if not file.closed:
            text.detach()


def decoded(content: bytes) -> str:
    """Return a small file's text, or raise BadInput if it is not text."""
    return "".join(f"{line}\n" for _, line in lines_in(io.BytesIO(content)))


def is_filler(line: str) -> bool:
    """Whether a line is blank, a comment, or a Markdown code fence, as pasted from a chat."""
    return not line.strip() or line.lstrip().startswith(("#", "//", "%", "```"))


def _encoding(start: bytes) -> str:
    for mark, name in _BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return name
    if start[:2].count(0) == 1:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8"


def _with_cp1252_fallback(line: str) -> str:
    """Decode a line that is not valid UTF-8 as Windows-1252, the default on Windows."""
    try:
        line.encode()
    except UnicodeError:
        return line.encode(errors="surrogateescape").decode("cp1252", "replace")
    return line
