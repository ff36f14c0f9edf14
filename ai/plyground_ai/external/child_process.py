"""A program that we talk to in lines, and stop when it passes a limit."""

import os
import queue
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from plyground_ai.external.limits import Fault, Forfeit, ResourceLimits

KEPT_OUTPUT_BYTES = 4000
_POLL_S = 0.02
# Finding a process's children reads the whole process table, so it is done less often.
_WEIGHING_S = 0.1
# A poll that takes this long means that we were paused, which is not the program's time.
_PAUSED_S = 1.0
# Numerical libraries would otherwise take every core, from the bots that play beside this one.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


class Child:
    """Any Forfeit also ends the program, so that a late answer can never reach another match."""

    def __init__(
        self, command: Sequence[str], resource_limits: ResourceLimits, folder: Path | None = None
    ) -> None:
        self._resource_limits = resource_limits
        # A file, unlike a pipe, has all that was printed by the time that the answer arrives.
        self._errors = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115 - closed by `end`.
        self._lines: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._unread_bytes = 0
        pipe = subprocess.PIPE
        try:
            self._process = psutil.Popen(
                command,
                stdin=pipe,
                stdout=pipe,
                stderr=self._errors,
                cwd=folder,
                env=os.environ | _ONE_THREAD,
            )
        except OSError as error:
            self._errors.close()
            raise Forfeit("crash", f"{command[0]} cannot be started: {error.strerror}") from None
        self._descendants: set[psutil.Process] = set()
        self._weigh_at = time.perf_counter() + _WEIGHING_S
        self.alive = True
        threading.Thread(target=self._read, daemon=True).start()

    def say(self, line: str) -> None:
        self._unread_bytes = 0
        with suppress(OSError):  # If it has gone, `hear` says so.
            self._process.stdin.write(f"{line}\n".encode())
            self._process.stdin.flush()

    def hear(self, deadline: float) -> str:
        """Return the next line, or raise Forfeit. The deadline is on the performance clock."""
        polled = time.perf_counter()
        while True:
            self._check_output()
            self._check_memory()
            if (now := time.perf_counter()) - polled > _PAUSED_S:
                deadline += now - polled
            left_s, polled = deadline - now, now
            if left_s <= 0:
                raise self.forfeit("time", "it did not answer in time")
            try:
                line = self._lines.get(timeout=min(_POLL_S, left_s))
            except queue.Empty:
                continue
            self._check_output()
            if line is None:
                raise self.forfeit("crash", f"its program ended{self._exit_code()}")
            return line.decode("utf-8", "replace").strip()

    def printed(self, most: int = KEPT_OUTPUT_BYTES) -> str:
        """Return the end of what the program has written to standard error since the last call."""
        size = self._errors.seek(0, os.SEEK_END)
        if not size:
            return ""
        self._errors.seek(max(0, size - most))
        text = self._errors.read(most).decode("utf-8", "replace")
        self._errors.truncate(0)
        self._errors.seek(0)  # The program shares this offset, and would otherwise leave a hole.
        return text.replace("\0", "")

    def forfeit(self, fault: Fault, reason: str) -> Forfeit:
        printed = self.printed()
        self.end()
        return Forfeit(fault, reason, printed)

    def end(self) -> None:
        if not self.alive:
            return
        self.alive = False
        for process in [self._process, *self._family()]:
            with suppress(psutil.Error):
                process.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()
        self._errors.close()

    def _family(self) -> set[psutil.Process]:
        """Return every descendant seen so far: one whose parent has died can no longer be found."""
        with suppress(psutil.Error):
            self._descendants.update(self._process.children(recursive=True))
        return self._descendants

    def _check_output(self) -> None:
        limit = self._resource_limits.output_bytes
        if self._unread_bytes + os.fstat(self._errors.fileno()).st_size > limit:
            raise self.forfeit("output", f"it printed over {limit:,} bytes in one move")

    def _check_memory(self) -> None:
        if time.perf_counter() < self._weigh_at:
            return
        used, self._weigh_at = 0, time.perf_counter() + _WEIGHING_S
        for process in [self._process, *self._family()]:
            with suppress(psutil.Error):
                used += process.memory_info().rss
        if used > self._resource_limits.memory_mib << 20:
            raise self.forfeit("memory", f"it used over {self._resource_limits.memory_mib:,} MiB of memory")

    def _exit_code(self) -> str:
        with suppress(psutil.Error, subprocess.TimeoutExpired):
            return f" with exit code {self._process.wait(1)}"
        return ""

    def _read(self) -> None:
        with self._process.stdout as stream:
            while self._unread_bytes <= self._resource_limits.output_bytes and (
                line := stream.readline(self._resource_limits.output_bytes + 1)
            ):
                self._unread_bytes += len(line)
                self._lines.put(line)
        self._lines.put(None)
