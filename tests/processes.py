"""The `plyground` command, run for real."""

import asyncio
import json
import subprocess
import sys
from contextlib import suppress
from typing import ClassVar, NamedTuple

import psutil

from plyground_server.workers.worker import Worker

PLYGROUND = [sys.executable, "-m", "plyground_clients"]


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def objects(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.split("\n") if line]


def plyground(*arguments, stdin=""):
    command = [*PLYGROUND, *map(str, arguments)]
    return subprocess.run(
        command, input=stdin, capture_output=True, encoding="utf-8", timeout=200, check=False
    )


async def plyground_async(*arguments, stdin=""):
    return await asyncio.to_thread(plyground, *arguments, stdin=stdin)


def workers_of(pid):
    found = []
    for child in psutil.Process(pid).children():
        with suppress(psutil.Error):
            if "spawn_main" in " ".join(child.cmdline()):
                found.append(child)
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class ServerProcess:
    """A server that can be killed, and started again on the same port and database."""

    def __init__(self, *options):
        self.options = list(map(str, options))
        self.port = 0
        self.process = None

    def start(self, **options):
        command = [*PLYGROUND, "serve", "--port", str(self.port), "--workers", "1", *self.options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)
        self.url = self.process.stdout.readline().removeprefix("listening on ").strip()
        self.port = int(self.url.rpartition(":")[2])
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    async def restart(self):
        self.kill()
        await asyncio.to_thread(self.start)


class LentWorker(Worker):
    """A real worker that outlives its server if it is idle, since warming up a new one takes two seconds."""

    spare: ClassVar[list] = []
    busy = 0

    @classmethod
    def lend(cls):
        return cls.spare.pop() if cls.spare else cls()

    @classmethod
    def dismiss_all(cls):
        while cls.spare:
            Worker.kill(cls.spare.pop())

    def call(self, *arguments):
        self.busy += 1
        result = super().call(*arguments)
        self.busy -= 1
        return result

    def kill(self):
        if self.busy:
            super().kill()
        else:
            self.spare.append(self)
