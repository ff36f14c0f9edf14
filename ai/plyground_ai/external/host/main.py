"""The conversation with the referee: each request is a line of JSON, and so is its reply.

The first line describes the bot, and is answered before any of its code has run. A script is run afresh for
each match. A notebook is run once, and each match is then played by a fork of this process.
"""

from __future__ import annotations

import errno
import importlib.util
import json
import os
import random
import shutil
import signal
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

from .bot import HostedBot
from .checks import CHECKS_FILE, run_check
from .seeding import find_generators, reseed, seed_globals

_PR_SET_CHILD_SUBREAPER = 36
# A bot that meets one of these might well have worked on its author's own computer.
_OF_THE_MACHINE = ("EAGAIN", "EDQUOT", "EIO", "EMFILE", "ENFILE", "ENOMEM", "ENOSPC", "EROFS")
_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
Request = dict[str, Any]
Reply = dict[str, object]


class BotHost:
    def __init__(self, setup: Request, requests: TextIO, replies: TextIO) -> None:
        self._requests, self._replies = requests, replies
        self._rules, self._bot = _load_rules(setup["rules"]), HostedBot(setup)
        self._forks = False
        self._game: Any = None
        self._notebook_generators: list[Any] = []

    def serve(self) -> None:
        self._reply({})
        for request in map(json.loads, self._requests):
            if not self._forks:
                self._reply(self._answer(request))
            elif request["do"] in ("begin", "open"):  # Any other was meant for a fork that has been killed.
                self._play_in_a_fork(request)

    def _play_in_a_fork(self, request: Request) -> None:
        """The fork takes over the pipes. It lives until the referee kills it."""
        if not (fork := os.fork()):
            self._forks = False
            self._reply(self._answer(request))
            return
        code = os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1])
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        error = f"its program ended with exit code {code}"
        self._reply({"fork_ended": True, "error": error, "doubtful": code == -signal.SIGKILL})

    def _answer(self, request: Request) -> Reply:
        try:
            if request["do"] == "move":
                return self._bot.move(*self._question_in(request))
            if request["do"] == "begin":
                return self._begin(request)
            if request["do"] == "rehearse":
                has_changed = self._bot.rehearse(*self._question_in(request))
                seed_globals(request["seed"])
                return {"has_changed": has_changed}
            if request["do"] == "load":
                return self._load_notebook(request)
            if request["do"] == "use":
                self._bot.use_function(request["function"])
                return {}
            seed_globals(0)
            self._bot.open() if request["do"] == "open" else run_check(request, self._bot.loaded)
            return {}
        except BaseException as error:
            return _report_failure(error, self._bot)

    def _begin(self, request: Request) -> Reply:
        self._game = self._rules.game_named(request["game"])
        reseed(self._notebook_generators, request["seed"])
        seed_globals(request["seed"])
        reply = self._bot.begin(self._game, request["seat"], request["function"])
        seed_globals(request["seed"])  # Again, for a NumPy that the file has just imported.
        return reply

    def _question_in(self, request: Request) -> tuple[Any, float, float]:
        """Return the position, the time for the move, and the bank."""
        cells, moves = tuple(request["cells"]), tuple(request["moves"])
        position = self._rules.Position(self._game, cells, moves, request["last_cell"])
        return position, request["seconds"], request["bank_s"]

    def _load_notebook(self, request: Request) -> Reply:
        """It is seeded, so that every process that loads it trains the same bot."""
        from .notebook import run_notebook

        seeded: set[str] = set()

        def seed_new_libraries() -> None:
            for name in {"numpy", "torch"} & sys.modules.keys() - seeded:
                seeded.add(name)
                with suppress(Exception):
                    sys.modules[name].random.seed(0) if name == "numpy" else sys.modules[name].manual_seed(0)

        random.seed(0)
        module, failures = run_notebook(
            self._bot.path, request["steps"], request["seconds"], seed_new_libraries
        )
        if request["module"]:
            self._bot.path = Path(request["module"]).absolute()
        else:
            self._bot.notebook = module
        self._notebook_generators = find_generators()
        self._forks = hasattr(os, "fork") and not _has_company() and not _has_native_threads()
        return {"failures": failures, "forks": self._forks}

    def _reply(self, reply: Reply) -> None:
        try:  # noqa: SIM105 - `suppress` costs as much as a quick move.
            sys.stderr.flush()
        except (OSError, ValueError):
            pass
        if "plyground_ai" in sys.modules:
            reply["engine"] = True
        if _has_company():
            reply["company"] = True
        if self._bot.warnings:
            reply["warnings"] = list(self._bot.warnings)
        self._replies.write(_as_json(reply) + "\n")
        self._replies.flush()


def _report_failure(error: BaseException, bot: HostedBot) -> Reply:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [each for each in report.stack if Path(each.filename).parent != Path(__file__).parent]
    with suppress(OSError, ValueError):
        print(*report.format(), sep="", end="", file=sys.stderr)
    is_lacking = isinstance(error, AttributeError) and getattr(error.obj, "__file__", "") == str(bot.path)
    if isinstance(error, AttributeError) and is_lacking:
        return {"error": f"{bot.path.name} defines no {error.name}", "is_no_bot": True}
    message = f"{type(error).__name__}: {' '.join(str(error).split())}"[:300]
    return {"error": message, "doubtful": _may_be_ours(error, bot)}


def _may_be_ours(error: BaseException, bot: HostedBot) -> bool:
    """Whether the fault may lie with the machine, its packages or the course, and not with the bot."""
    raised_in = traceback.extract_tb(error.__traceback__)[-1].filename
    if raised_in in (bot.setup["adapter"], CHECKS_FILE) and isinstance(error, NameError | ImportError):
        return True
    if Path(raised_in) == Path(__file__).with_name("search_checks.py") and not isinstance(
        error, AssertionError
    ):
        return True
    # An installed package may lack a name because it is not the version that the bot's author had.
    lacking = getattr(error, "path", None) or getattr(getattr(error, "obj", None), "__file__", None)
    if isinstance(error, ImportError | AttributeError) and "-packages" in f"{lacking} {raised_in}":
        return True
    is_of_the_machine = (
        isinstance(error, OSError) and errno.errorcode.get(error.errno or 0) in _OF_THE_MACHINE
    )
    return is_of_the_machine or isinstance(error, ModuleNotFoundError)


def _has_company() -> bool:
    """Whether the bot has a thread or a process of its own going."""
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except (ChildProcessError, AttributeError):
        return threading.active_count() > 1
    return True


def _has_native_threads() -> bool:
    """TensorFlow and JAX start threads that Python does not know of, and hang in a fork without them."""
    return any(name in sys.modules for name in ("jax", "tensorflow", "polars"))


def _load_rules(folder: str) -> Any:
    spec = importlib.util.spec_from_file_location("plyground_games", Path(folder, "__init__.py"))
    assert spec is not None
    assert spec.loader is not None
    rules = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(rules)
    return rules


def take_pipes() -> tuple[TextIO, TextIO]:
    """Make the pipes ours alone: other code reads nothing, and what it prints goes to standard error."""
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", errors="replace")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.dont_write_bytecode = True
    return requests, replies


def main() -> None:
    requests, replies = take_pipes()
    setup = json.loads(requests.readline())
    sys.argv = [setup["file"]]
    if sys.platform == "linux":  # What the bot's children leave behind stays ours, and so can be found.
        importlib.import_module("ctypes").CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    if setup["original"]:
        shutil.copytree(setup["original"], setup["root"], dirs_exist_ok=True)
    BotHost(setup, requests, replies).serve()
