"""Runs in a Python bot's own process, under any interpreter from 3.10 on. It needs no installed package.

It reads a line of JSON that describes the bot, and then answers each request with one. A request that
has no `moves` starts a match, and runs the file afresh, since a bot's globals last for one match.
"""

from __future__ import annotations

import importlib.util
import inspect
import json
import linecache
import math
import numbers
import os
import random
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    from plyground_games import Game, Position

_MAX_SHOWN_CHARACTERS = 60
_MODULE = "plyground_entrant"
_PR_SET_CHILD_SUBREAPER = 36


class Struct(dict[str, Any]):
    """Kaggle's agents read both `x.board` and `x["board"]`, also in a copy."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"'Struct' object has no attribute {name!r}")
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


class Bot:
    def __init__(self, setup: dict[str, Any]) -> None:
        self.setup, self.path = setup, Path(setup["file"])
        self.function_name: str | None = setup["function"]
        self.warnings: dict[str, None] = {}
        self.hint = ""
        self._package = _enter_folders(self.path, setup["root"])
        self._function: Callable[..., Any] = print
        self._takes = 0

    def begin(self, game: Game, seat: int, seconds: float) -> None:
        module, adapter = self._load(), self.setup["adapter"]
        if adapter:
            course = sys.modules.get("plyground_adapter") or _module("plyground_adapter", Path(adapter))
            if not hasattr(course, "choose"):
                raise LookupError("the adapter defines no function choose(player, position, seconds)")
            self._set_parameters(module, None)
            player = course.start(module, game, seat) if hasattr(course, "start") else module
            function: Callable[..., Any] = partial(course.choose, module if player is None else player)
        else:
            if self.function_name is None:
                self.function_name, was_tried = self._find_function(module, game, seconds)
                module = self._load() if was_tried else module
            if not callable(getattr(module, self.function_name, None)):
                raise LookupError(f"the file defines no function {self.function_name}")
            function = getattr(module, self.function_name)
        self._takes = _parameter_count(function, self.setup["parameters"])
        self._function = function if adapter else partial(function, **self._set_parameters(module, function))

    def move(self, position: Position, seconds: float, bank_s: float) -> dict[str, object]:
        is_kaggle = self.setup["kind"] == "kaggle"
        arguments = self._kaggle_arguments(position, seconds, bank_s) if is_kaggle else (position, seconds)
        answer, score = self._function(*arguments[: self._takes]), None
        if not is_kaggle and isinstance(answer, tuple) and len(answer) == 2:
            answer, score = answer[0], float(answer[1])
        if not _is_whole(answer):
            return {"unusable": repr(answer)[:_MAX_SHOWN_CHARACTERS]}
        if is_kaggle and not isinstance(answer, int):
            self.warnings["Kaggle refuses a NumPy integer, so return int(...)"] = None
        return {"move": int(answer) + is_kaggle, "score": score}

    def _load(self) -> ModuleType:
        name = f"{self._package}.{self.path.stem}" if self._package else _MODULE
        if self._package:
            importlib.import_module(self._package)
        return _module(name, self.path, self.setup["source"])

    def _find_function(self, module: ModuleType, game: Game, seconds: float) -> tuple[str, bool]:
        """Return its name, and whether finding it took a call. Kaggle takes the last callable."""
        names = [name for name, value in vars(module).items() if callable(value)]
        usual = "agent" if self.setup["kind"] == "kaggle" else "choose"
        if not names:
            raise LookupError(f"the file defines no function; name it {usual}")
        if usual not in names:
            likely = [name for name in names if _first_parameter(getattr(module, name)).startswith("obs")]
            if likely and names[-1] not in likely:
                self.hint = f" (it plays {names[-1]}, the file's last callable; try function={likely[-1]})"
            return names[-1], False
        if usual in ("choose", names[-1]):
            return usual, False
        with suppress(Exception):
            last, start = getattr(module, names[-1]), game.position()
            answer = last(*self._kaggle_arguments(start, seconds, 0)[: _parameter_count(last, {})])
            if _is_whole(answer) and int(answer) + 1 in start.legal:
                return names[-1], True
        self.warnings[
            f"Kaggle would play {names[-1]}, the file's last callable, and fail; put agent last"
        ] = None
        return usual, True

    def _set_parameters(self, module: ModuleType, function: Callable[..., Any] | None) -> dict[str, Any]:
        """Set those that are globals of the file, and return those that the function takes."""
        given: dict[str, Any] = self.setup["parameters"]
        taken = inspect.signature(function).parameters if function and given else {}
        for name in given.keys() - taken:
            if not hasattr(module, name):
                raise LookupError(f"{name} is neither a parameter of its function nor a global of the file")
            setattr(module, name, given[name])
        return {name: given[name] for name in given.keys() & taken}

    def _kaggle_arguments(self, position: Position, seconds: float, bank_s: float) -> tuple[Struct, Struct]:
        game, step = position.game, len(position.moves)
        observation = Struct(
            board=list(position.cells), mark=position.turn, step=step, remainingOverageTime=bank_s
        )
        size = {"columns": game.columns, "rows": game.rows, "inarow": getattr(game, "line", None)}
        times = {"actTimeout": int(seconds) if seconds % 1 == 0 else seconds, "timeout": math.ceil(seconds)}
        fixed = {"agentTimeout": 60, "episodeSteps": 1000, "runTimeout": 1200, "__raw_path__": str(self.path)}
        return observation, Struct(**size, **times, **fixed)


def _enter_folders(file: Path, root: str | None) -> str:
    """Make a bot's neighbours importable, and return the name of the package that it is in, if any."""
    top = file.parent
    while (top / "__init__.py").is_file() and top.name.isidentifier():
        top = top.parent
    sys.path[:0] = dict.fromkeys(map(str, filter(None, (file.parent, top, root))))
    os.chdir(top if root and top.is_relative_to(root) else file.parent)
    return ".".join(file.parent.relative_to(top).parts)


def _module(name: str, file: Path, source: str | None = None) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    module.__file__, module.__package__ = str(file), name.rpartition(".")[0]
    shown = f"{file} (the statements that were run)" if source else str(file)
    if source:
        linecache.cache[shown] = len(source), None, source.splitlines(keepends=True), shown
    exec(
        compile(file.read_bytes() if source is None else source, shown, "exec", dont_inherit=True),
        vars(module),
    )
    return module


def _is_whole(answer: Any) -> bool:
    return isinstance(answer, numbers.Integral) and not isinstance(answer, bool) and abs(int(answer)) <= 10**6


def _first_parameter(function: Callable[..., Any]) -> str:
    return next(iter(inspect.signature(function).parameters), "") if inspect.isfunction(function) else ""


def _parameter_count(function: Callable[..., Any], given: dict[str, Any]) -> int:
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name not in given]
    if any(each.kind is each.VAR_POSITIONAL for each in parameters):
        return 2
    return sum(each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD) for each in parameters)


def _seed(seed: int | None) -> None:
    random.seed(seed)
    if seed is not None and "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed % 2**32)


def _failure(error: BaseException, bot: Bot) -> dict[str, object]:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)
    is_lacking = isinstance(error, AttributeError) and getattr(error.obj, "__file__", "") == str(bot.path)
    if isinstance(error, AttributeError) and is_lacking:
        return {"error": f"{bot.path.name} defines no {error.name}", "is_no_bot": True}
    return {"error": f"{type(error).__name__}: {' '.join(str(error).split())}"[:300] + bot.hint}


def _has_company() -> bool:
    """Whether the bot has a thread or a process of its own going."""
    with suppress(ChildProcessError, AttributeError):
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        return True
    return threading.active_count() > 1


def _load_rules(folder: str) -> Any:
    spec = importlib.util.spec_from_file_location("plyground_games", Path(folder, "__init__.py"))
    assert spec is not None
    assert spec.loader is not None
    rules = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(rules)
    return rules


def take_pipes() -> tuple[TextIO, TextIO]:
    """Make the pipes ours alone: other code reads nothing, and what it prints goes to standard error."""
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.dont_write_bytecode = True
    return requests, replies


def main() -> None:
    requests, replies = take_pipes()
    setup = json.loads(requests.readline())
    sys.path[:] = [each for each in sys.path if each != str(Path(__file__).resolve().parent)]
    sys.argv = [setup["file"]]
    if sys.platform == "linux":  # What the bot's children leave behind stays ours, and so can be found.
        importlib.import_module("ctypes").CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    rules, bot = _load_rules(setup["rules"]), Bot(setup)
    for request in map(json.loads, requests):
        reply: dict[str, object] = {}
        try:
            game = rules.game_named(request["game"])
            if "moves" in request:
                reply = bot.move(game.position(request["moves"]), request["seconds"], request["bank_s"])
            else:
                _seed(request["seed"])
                bot.begin(game, request["seat"], request["seconds"])
                _seed(request["seed"])  # Again, for a NumPy that the file has just imported.
                reply = {"function": bot.function_name}
        except BaseException as error:
            reply = _failure(error, bot)
        sys.stderr.flush()
        facts = {
            "engine": "plyground_ai" in sys.modules,
            "company": _has_company(),
            "warnings": list(bot.warnings),
        }
        print(json.dumps(reply | facts), file=replies, flush=True)


if __name__ == "__main__":
    main()
