"""Opening a user's text file, or standard input."""

import io
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from plyground_games import BadInput
from plyground_games.formats.encoding import UnknownEncoding, as_text


@contextmanager
def open_text(name: str, encoding: str | None) -> Iterator[io.TextIOWrapper]:
    """Open a file, or `-`, so that it can be read twice, which a pipe cannot. Raises OSError or BadInput."""
    with ExitStack() as stack:
        file: IO[bytes] = sys.stdin.buffer if name == "-" else stack.enter_context(Path(name).open("rb"))
        if name == "-" or not file.seekable():
            shutil.copyfileobj(file, copy := stack.enter_context(tempfile.TemporaryFile()))
            (file := copy).seek(0)
        try:
            text = as_text(file, encoding)
        except UnknownEncoding as error:
            raise BadInput(f"{error} Or name its encoding, as in --encoding cp1251.") from None
        yield text
