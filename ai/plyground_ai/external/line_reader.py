"""Reading a program's output line by line, without ever waiting for longer than a given time."""

import selectors
import socket
import sys
import threading
from contextlib import suppress
from io import BufferedReader

_CHUNK_BYTES = 1 << 16
# Unlike the default, these take no file descriptor, and a worker may keep a hundred programs.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class LineReader:
    """It reads in the caller's thread, since waking another costs more than a quick bot's move."""

    def __init__(self, pipe: BufferedReader, *, is_relayed: bool = sys.platform == "win32") -> None:
        """Windows can wait for a socket but not for a pipe, so there the pipe `is_relayed` to a socket."""
        self._source = _relayed(pipe) if is_relayed else pipe
        self._selector = _Selector()
        self._selector.register(self._source, selectors.EVENT_READ)
        self._unread = bytearray()
        self.bytes_read = 0

    def next_line(self) -> bytes | None:
        """Return the next line if it has been read from the pipe already."""
        return self._take(end) if (end := self._unread.find(b"\n") + 1) else None

    def read_line(self, timeout_s: float) -> bytes | None:
        """Return the next line, or None if it is not whole yet. At the end of the output, return b""."""
        if (line := self.next_line()) or not self._selector.select(timeout_s):
            return line
        chunk = self._source.read1(_CHUNK_BYTES)
        self.bytes_read += len(chunk)
        self._unread += chunk
        return self.next_line() if chunk else self._take(len(self._unread))

    def close(self) -> None:
        self._selector.close()
        self._source.close()

    def _take(self, size: int) -> bytes:
        taken = bytes(self._unread[:size])
        del self._unread[:size]
        return taken


def _relayed(pipe: BufferedReader) -> BufferedReader:
    ours, relays = socket.socketpair()

    def relay() -> None:
        with pipe, relays, suppress(OSError):
            while chunk := pipe.read1(_CHUNK_BYTES):
                relays.sendall(chunk)

    threading.Thread(target=relay, daemon=True).start()
    with ours:  # The file keeps it open.
        return ours.makefile("rb")
