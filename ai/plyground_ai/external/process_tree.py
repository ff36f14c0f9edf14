"""A process with all that it has started: weighing, pausing and killing them."""

import os
import signal
from contextlib import suppress

import psutil


class ProcessTree:
    def __init__(self, root: psutil.Process, *, is_group: bool) -> None:
        """A process group gets one signal for all. Only those that have left it need their own."""
        self._root, self._is_group = root, is_group
        self._descendants: list[psutil.Process] = []
        self._ungrouped = [] if is_group else [root]

    def survey(self) -> int:
        """Look for descendants, and return their number. One whose parent has died stays known."""
        with suppress(psutil.Error):
            found = dict.fromkeys([*self._descendants, *self._root.children(recursive=True)])
            self._descendants = [each for each in found if each.is_running()]
        self._ungrouped = [each for each in (self._root, *self._descendants) if not self._is_in_group(each)]
        return len(self._descendants)

    def memory_bytes(self) -> int:
        used = 0
        for process in (self._root, *self._descendants):
            with suppress(psutil.Error):
                used += process.memory_info().rss
        return used

    def pause(self) -> None:
        self._tell_all("SIGSTOP", "suspend")

    def resume(self) -> None:
        self._tell_all("SIGCONT", "resume")

    def kill(self) -> None:
        self.pause()  # So that none starts another while we look.
        self.survey()
        self._tell_all("SIGKILL", "kill")

    def _tell_all(self, name: str, method: str) -> None:
        if self._is_group:
            with suppress(OSError):
                os.killpg(self._root.pid, getattr(signal, name))
        for process in self._ungrouped:
            with suppress(psutil.Error):
                getattr(process, method)()

    def _is_in_group(self, process: psutil.Process) -> bool:
        with suppress(OSError):
            return self._is_group and os.getpgid(process.pid) == self._root.pid
        return False
