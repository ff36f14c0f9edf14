"""A program that we talk to in lines, and stop when it passes a limit."""

import errno
import os
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from plyground_ai.external.limits import MAX_PROCESSES, Fault, Forfeit, MachineFault, ResourceLimits
from plyground_ai.external.line_reader import LineReader
from plyground_ai.external.process_tree import ProcessTree

KEPT_OUTPUT_BYTES = 4000
_POLL_S, _FAREWELL_S = 0.02, 0.3
# Finding a process's children reads the whole process table, so it is done less often.
_WEIGHING_S = 0.1
# A poll that takes this long means that we were paused, which is not the program's time.
_PAUSED_S = 1.0
# A program that must queue for a core gets that time back, up to this many times its own limit.
_MOST_REFUND = 4
# Asking how long it has queued takes longer than a quick move. So this much of earlier turns may count too.
_CARRIED_OVER_S = 0.02
# An answer that comes in time, but later than this, is refunded too: its time is reported, or leaves a bank.
_SLOW_ANSWER_S = 0.1
_LEAST_FREE_BYTES = 1 << 20
# We kill a program only for a breach, so SIGKILL is the system's. A shell's 127 is a missing program.
DOUBTFUL_EXIT_CODES = (-9, 128 + 9, 127)
_CANNOT_RUN = (errno.ENOENT, errno.EACCES, errno.ENOEXEC, errno.ENOTDIR, errno.EINVAL)
# Numerical libraries would otherwise take every core, from the bots that play beside this one.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


class _Turn:
    """The time since a program was last spoken to. It is summed, since a wait is told only when it ends."""

    def __init__(self) -> None:
        self.began_at = time.perf_counter()
        self._queued_s = self._idle_s = self._refunded_s = 0.0

    def further_refund_s(self, queued_s: float, idle_s: float) -> float:
        """Time with a core is never refunded, so its processes gain nothing by crowding each other out."""
        self._queued_s, self._idle_s = self._queued_s + queued_s, self._idle_s + idle_s
        due_s = min(self._queued_s, self._idle_s, time.perf_counter() - self.began_at)
        further_s = max(0.0, due_s - self._refunded_s)
        self._refunded_s += further_s
        return further_s


class Child:
    """Any Forfeit also ends the program's match, so that a late answer can never reach another."""

    def __init__(
        self,
        command: Sequence[str],
        limits: ResourceLimits,
        folder: Path | None = None,
        *,
        is_confined: bool = False,
        inspect: Callable[[psutil.Process], tuple[Fault, str] | None] | None = None,
    ) -> None:
        """`inspect` looks at one of the program's processes for the breach of a limit that we do not know."""
        self._limits, self._inspect = limits, inspect
        # A file, unlike a pipe, has all that was printed by the time that the answer arrives.
        try:
            self._errors = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115 - closed by `end`.
        except OSError as error:
            raise MachineFault(f"No temporary file can be made: {error.strerror}.") from None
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
                start_new_session=is_confined,
                process_group=0 if is_group and not is_confined else None,
            )
        except OSError as error:
            self._errors.close()
            reason = f"{command[0]} cannot be started: {error.strerror}"
            raise (Forfeit("crash", reason) if error.errno in _CANNOT_RUN else MachineFault(reason)) from None
        self._stdin, self._output = self._process.stdin, LineReader(self._process.stdout)
        self._tree = ProcessTree(self._process, is_group=is_group)
        self._has_our_priority = not is_confined or self._tree.hand_down_priority()
        self._lock, self._ended = threading.RLock(), threading.Event()
        self._is_paused, self._has_run = False, True
        self._breach: tuple[Fault, str] | None = None
        self._starved_s, self._turn = 0.0, _Turn()
        self._kept: list[psutil.Process] | None = None
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def alive(self) -> bool:
        return not self._ended.is_set()

    def clock_s(self) -> float:
        """Return the program's own time, which stands still while a busy machine keeps it from a core."""
        return time.perf_counter() - self._starved_s

    def say(self, line: str) -> None:
        with self._lock:
            if self._is_paused:
                self._tree.resume()
            self._is_paused, self._has_run, self._output.bytes_read = False, True, 0
            self._turn = _Turn()
            if self._turn.began_at - self._tree.looked_at > _CARRIED_OVER_S:
                self._tree.queued_and_idle_s()  # What it has waited so far is not credited to this turn.
        with suppress(OSError):  # If it has gone, `hear` says so.
            self._stdin.write(f"{line}\n".encode())
            self._stdin.flush()

    def hear(self, deadline: float, limit_s: float | None = None) -> str:
        """Return the next line, or raise Forfeit. The deadline is on `clock_s`. A forfeit names `limit_s`."""
        if line := self._output.next_line():  # It came with an earlier one, and so in time.
            return _as_text(line)
        polled = time.perf_counter()
        latest = polled + (1 + _MOST_REFUND) * (deadline - self.clock_s())
        while True:
            if (paused_s := time.perf_counter() - polled) > _PAUSED_S:
                deadline, latest = deadline + paused_s, latest + paused_s
            polled = time.perf_counter()
            is_starved = False
            if deadline <= self.clock_s():
                is_starved = not self._tree.await_a_core(max(latest, polled + _POLL_S))
                self._refund()
                polled = time.perf_counter()
            left_s = deadline - self.clock_s()
            if left_s <= 0 or polled > latest:
                self._require_limits()
                reason = "it did not answer in time" + (f" ({limit_s:.3g} s)" if limit_s else "")
                is_starved |= left_s > 0
                reason += ", on a machine that was too busy" * is_starved
                raise self.forfeit("time", reason, is_doubtful=is_starved)
            line = self._output.read_line(min(_POLL_S, left_s))
            self._require_limits()
            if line is None:
                continue
            if not line:
                raise self._forfeit_for_ending()
            if time.perf_counter() - self._turn.began_at > _SLOW_ANSWER_S:
                self._refund()
            return _as_text(line)

    def keep_between_matches(self) -> None:
        """From now on, the end of a match ends only the processes that are started after this."""
        with self._lock:
            self._tree.survey()
            self._kept = self._tree.descendants

    def end_match(self) -> None:
        with self._lock:
            if self._kept is not None and self.alive and not (self._breach or self._flood()):
                self._tree.kill_all_but(self._kept)
                self._is_paused = True
                return
        self.end()

    def pause(self) -> None:
        """Stop a supervised program until the next `say`, so that it uses nothing on another's turn."""
        with self._lock:
            if self._limits.supervised and self.alive:
                self._tree.pause()
                self._is_paused = True

    def count_descendants(self) -> int:
        with self._lock:
            return self._tree.survey()

    def take_printed(self, most: int = KEPT_OUTPUT_BYTES) -> str:
        """Return the end of what the program has written to standard error since the last call."""
        size = self._errors.seek(0, os.SEEK_END)
        if not size:
            return ""
        self._errors.seek(max(0, size - most))
        text = self._errors.read(most).decode("utf-8", "replace")
        self._errors.truncate(0)
        self._errors.seek(0)  # The program shares this offset, and would otherwise leave a hole.
        return text.replace("\0", "")

    def forfeit(self, fault: Fault, reason: str, *, is_doubtful: bool = False) -> Forfeit:
        """Raises MachineFault if the disk is full, since that may well be the real cause."""
        printed = self.take_printed()
        self.end_match()
        if shutil.disk_usage(folder := tempfile.gettempdir()).free < _LEAST_FREE_BYTES:
            raise MachineFault(
                f"The disk is full in {folder}. Free some space, or set TMPDIR to another folder."
            )
        return Forfeit(fault, reason, printed, is_doubtful or os.strerror(errno.ENOSPC) in printed)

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
            self._stdin.close()
        self._output.close()
        self._errors.close()

    def _require_limits(self) -> None:
        if breach := self._breach or self._flood():
            raise self.forfeit(*breach)

    def _flood(self) -> tuple[Fault, str] | None:
        limit = self._limits.output_bytes
        is_over = self._output.bytes_read + os.fstat(self._errors.fileno()).st_size > limit
        return ("output", f"it printed over {limit:,} bytes in one move") if is_over else None

    def _watch(self) -> None:
        """Weigh the program whoever's turn it is. A paused one needs one more look, for what has escaped."""
        while not self._breach and not self._ended.wait(_WEIGHING_S):
            with self._lock:
                if self._has_run and self.alive:
                    self._weigh()

    def _weigh(self) -> None:
        self._has_our_priority = self._has_our_priority or self._tree.hand_down_priority()
        if self._tree.survey() > MAX_PROCESSES:
            self._breach = "processes", f"it started over {MAX_PROCESSES} processes"
        elif self._tree.uses_over(self._limits.memory_mib << 20):
            self._breach = "memory", f"it used over {self._limits.memory_mib:,} MiB of memory"
        elif self._inspect and self._tree.descendants:
            self._breach = self._inspect(self._tree.descendants[0])
        self._breach = self._breach or self._flood()
        self._refund()
        if self._breach:
            self._tree.kill()
        elif self._is_paused:
            self._tree.pause()
            self._has_run = False

    def _refund(self) -> None:
        with self._lock:
            queued_s, idle_s = self._tree.queued_and_idle_s()
            self._starved_s += 0 if self._is_paused else self._turn.further_refund_s(queued_s, idle_s)

    def _forfeit_for_ending(self) -> Forfeit:
        code, self._kept = None, None
        with suppress(psutil.Error, subprocess.TimeoutExpired):
            code = self._process.wait(1)
        reason = "its program ended" + ("" if code is None else f" with exit code {code}")
        return self.forfeit("crash", reason, is_doubtful=code in DOUBTFUL_EXIT_CODES)


def _as_text(line: bytes) -> str:
    return line.decode("utf-8", "replace").strip()
