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

from plyground_ai.external.limits import MAX_PROCESSES, Fault, Forfeit, ResourceLimits
from plyground_ai.external.process_tree import ProcessTree

KEPT_OUTPUT_BYTES = 4000
_POLL_S, _FAREWELL_S = 0.02, 0.3
# Finding a process's children reads the whole process table, so it is done less often.
_WEIGHING_S = 0.1
# A poll that takes this long means that we were paused, which is not the program's time.
_PAUSED_S = 1.0
# Numerical libraries would otherwise take every core, from the bots that play beside this one.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


class Child:
    """Any Forfeit also ends the program, so that a late answer can never reach another match."""

    def __init__(self, command: Sequence[str], limits: ResourceLimits, folder: Path | None = None) -> None:
        self._limits = limits
        # A file, unlike a pipe, has all that was printed by the time that the answer arrives.
        self._errors = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115 - closed by `end`.
        self._lines: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._unread_bytes = 0
        is_group = limits.supervised and os.name == "posix"
        try:
            self._process = psutil.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                cwd=folder,
                env=os.environ | ONE_THREAD,
                # A session of its own has no terminal to type into. A mere group is hung up on if we die.
                start_new_session=limits.sandbox,
                process_group=0 if is_group and not limits.sandbox else None,
            )
        except OSError as error:
            self._errors.close()
            raise Forfeit("crash", f"{command[0]} cannot be started: {error.strerror}") from None
        self._tree = ProcessTree(self._process, is_group=is_group)
        self._lock, self._ended = threading.RLock(), threading.Event()
        self._is_paused, self._has_run = False, True
        self._breach: tuple[Fault, str] | None = None
        for work in (self._read, self._watch):
            threading.Thread(target=work, daemon=True).start()

    @property
    def alive(self) -> bool:
        return not self._ended.is_set()

    def say(self, line: str) -> None:
        with self._lock:
            if self._is_paused:
                self._tree.resume()
            self._is_paused, self._has_run, self._unread_bytes = False, True, 0
        with suppress(OSError):  # If it has gone, `hear` says so.
            self._process.stdin.write(f"{line}\n".encode())
            self._process.stdin.flush()

    def hear(self, deadline: float) -> str:
        """Return the next line, or raise Forfeit. The deadline is on the performance clock."""
        polled = time.perf_counter()
        while True:
            self._require_limits()
            if (now := time.perf_counter()) - polled > _PAUSED_S:
                deadline += now - polled
            left_s, polled = deadline - now, now
            if left_s <= 0:
                raise self.forfeit("time", "it did not answer in time")
            try:
                line = self._lines.get(timeout=min(_POLL_S, left_s))
            except queue.Empty:
                continue
            self._require_limits()
            if line is None:
                raise self.forfeit("crash", f"its program ended{self._exit_code()}")
            return line.decode("utf-8", "replace").strip()

    def pause(self) -> None:
        """Stop a supervised program until the next `say`, so that it uses nothing on another's turn."""
        with self._lock:
            if self._limits.supervised and self.alive:
                self._tree.pause()
                self._is_paused = True

    def count_descendants(self) -> int:
        with self._lock:
            return self._tree.survey()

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

    def end(self, farewell: str | None = None) -> None:
        """Kill the program and all that it has started.

        After a farewell it gets a moment to end by itself.
        """
        if self.alive and farewell:
            self.count_descendants()
            self.say(farewell)
            with suppress(psutil.Error, subprocess.TimeoutExpired):
                self._process.wait(_FAREWELL_S)
        with self._lock:
            if not self.alive:
                return
            self._ended.set()
            self._tree.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()
        self._errors.close()

    def _require_limits(self) -> None:
        if breach := self._breach or self._flood():
            raise self.forfeit(*breach)

    def _flood(self) -> tuple[Fault, str] | None:
        limit = self._limits.output_bytes
        is_over = self._unread_bytes + os.fstat(self._errors.fileno()).st_size > limit
        return ("output", f"it printed over {limit:,} bytes in one move") if is_over else None

    def _watch(self) -> None:
        """Weigh the program whoever's turn it is. A paused one needs one more look, for what has escaped."""
        while not self._breach and not self._ended.wait(_WEIGHING_S):
            with self._lock:
                if self._has_run and self.alive:
                    self._weigh()

    def _weigh(self) -> None:
        if self._tree.survey() > MAX_PROCESSES:
            self._breach = "processes", f"it started over {MAX_PROCESSES} processes"
        elif self._tree.memory_bytes() > self._limits.memory_mib << 20:
            self._breach = "memory", f"it used over {self._limits.memory_mib:,} MiB of memory"
        self._breach = self._breach or self._flood()
        if self._breach:
            self._tree.kill()
        elif self._is_paused:
            self._tree.pause()
            self._has_run = False

    def _exit_code(self) -> str:
        with suppress(psutil.Error, subprocess.TimeoutExpired):
            return f" with exit code {self._process.wait(1)}"
        return ""

    def _read(self) -> None:
        most = self._limits.output_bytes
        with self._process.stdout as stream:
            while self._unread_bytes <= most and (line := stream.readline(most + 1)):
                self._unread_bytes += len(line)
                self._lines.put(line)
        self._lines.put(None)
