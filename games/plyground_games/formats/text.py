"""Reading text line by line."""

from collections.abc import Iterator
from typing import TextIO

from plyground_games.errors import BadInput

Line = tuple[int, str]

MAX_LINE_CHARACTERS = 4 * 1024 * 1024


class LineError(BadInput):
    """Something wrong at a line of a file."""

    def __init__(self, line: int, cause: object) -> None:
        super().__init__(f"Line {line}: {cause}")
        self.line, self.cause = line, str(cause)


def lines_in(text: TextIO) -> Iterator[Line]:
    """Yield a file's lines from its start, numbered from 1, without their endings."""
    text.seek(0)
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS + 1), ""), start=1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise LineError(number, f"A line has at most {MAX_LINE_CHARACTERS:,} characters.")
        # Files that were joined have byte-order marks in the middle too.
        yield number, line.rstrip("\n\x1a").lstrip("\ufeff")


def is_filler(line: str) -> bool:
    """Whether a line is blank, a comment, or a Markdown code fence, as pasted from a chat."""
    return not line.strip() or line.lstrip().startswith(("#", "//", "%", "```"))
