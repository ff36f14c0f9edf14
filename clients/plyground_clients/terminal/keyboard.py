"""Lines of standard input, without blocking the event loop."""

import asyncio
import os
import threading
from contextlib import suppress

_MAX_LINE_BYTES = 200
_STDIN = 0


class Keyboard:
    """Reads a line only when asked for one, so that an endless pipe takes no memory."""

    def __init__(self) -> None:
        self.is_person = os.isatty(_STDIN)
        self._line: asyncio.Future[str | None] | None = None

    def line(self) -> asyncio.Future[str | None]:
        """Return the next line, or None at the end of input. The same line is returned until `consume`."""
        if self._line is None:
            self._line = asyncio.get_running_loop().create_future()
            # A daemon, since a read cannot be cancelled and must not keep the program alive.
            threading.Thread(target=_read_into, args=(self._line,), daemon=True).start()
        return self._line

    def consume(self) -> str | None:
        line, self._line = self.line().result(), None
        return line


def _read_into(future: asyncio.Future[str | None]) -> None:
    line = _read_line()
    with suppress(RuntimeError):  # The loop has closed.
        future.get_loop().call_soon_threadsafe(future.set_result, line)


def _read_line() -> str | None:
    # Not sys.stdin: a daemon thread that holds its lock at exit aborts the interpreter.
    line = b""
    with suppress(OSError):
        while (byte := os.read(_STDIN, 1)) and byte != b"\n":
            line = (line + byte)[:_MAX_LINE_BYTES]
        if line or byte:
            return line.decode("utf-8-sig", "replace").strip()
    return None
