"""A Python bot as its own process sees it: loading its file, and calling the function that plays."""

from __future__ import annotations

import importlib
import inspect
import math
import numbers
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any

from .snapshot import Snapshot

if TYPE_CHECKING:
    from plyground_games import Game, Position

_MAX_SHOWN_CHARACTERS = 60
_MODULE = "plyground_entrant"
_OUR_LIBRARY = ("plyground_ai", "plyground_games", "plyground_ladders")
_NAMED_AS_TIME = re.compile("sec|time|budget", re.IGNORECASE)


class Struct(dict[str, Any]):
    """Kaggle's agents read both `x.board` and `x["board"]`, also in a copy.

    As on Kaggle, the attributes are real ones, which a search reads many times faster than a `__getattr__`.
    """

    def __init__(self, *mapping: Any, **entries: Any) -> None:
        super().__init__(*mapping, **entries)
        vars(self).update(self)

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = vars(self)[name] = value


class HostedBot:
    def __init__(self, setup: dict[str, Any]) -> None:
        self.setup, self.path = setup, Path(setup["file"])
        self.warnings: dict[str, None] = {}
        # What a notebook has left, if that is the bot. Any other file is run afresh for each match.
        self.notebook: ModuleType | None = None
        self._package = _enter_folders(self.path, setup["root"])
        self._function: Callable[..., Any] = print
        self._takes = 0
        self.loaded = ModuleType(_MODULE)

    def open(self) -> None:
        self.loaded = self._load()

    def begin(self, game: Game, seat: int, function: str | None) -> dict[str, object]:
        """Load the bot for a match. With no adapter and no `function`, list its callables for the referee."""
        self.open()
        if self.setup["adapter"]:
            self._use_adapter(game, seat)
        elif function:
            self.use_function(function)
        else:
            callables = {name: value for name, value in vars(self.loaded).items() if _may_play(value)}
            return {"callables": {name: first_parameter(value) for name, value in callables.items()}}
        return {}

    def use_function(self, name: str) -> None:
        function = getattr(self.loaded, name, None)
        if not callable(function):
            raise LookupError(f"the file defines no function {name}")
        self._takes = parameter_count(function, self.setup["parameters"], self.setup["kind"])
        self._function = partial(function, **self._set_parameters(self.loaded, function))

    def move(self, position: Position, seconds: float, bank_s: float) -> dict[str, object]:
        is_kaggle = self.setup["kind"] == "kaggle"
        arguments = (
            kaggle_arguments(position, seconds, bank_s, str(self.path)) if is_kaggle else (position, seconds)
        )
        answer, score = self._function(*arguments[: self._takes]), None
        if not is_kaggle and isinstance(answer, tuple) and len(answer) == 2:
            answer, score = answer[0], float(answer[1])
        if not _is_whole(answer):
            return {"unusable": repr(answer)[:_MAX_SHOWN_CHARACTERS]}
        if is_kaggle and not isinstance(answer, int):
            self.warnings["Kaggle refuses a NumPy integer, so return int(...)"] = None
        move = int(answer) + is_kaggle
        return (
            {"move": move, "score": score} if score is not None and math.isfinite(score) else {"move": move}
        )

    def rehearse(self, position: Position, seconds: float, bank_s: float) -> bool:
        """Ask for a move that is not played. Return whether that changed anything in the bot."""
        before = Snapshot(self._function, self.setup["root"] or str(self.path.parent))
        with suppress(Exception):
            self.move(position, seconds, bank_s)
        return not before.still_holds()

    def _load(self) -> ModuleType:
        if self.notebook:
            return self.notebook
        name = f"{self._package}.{self.path.stem}" if self._package else _MODULE
        if self._package:
            importlib.import_module(self._package)
        return _run_as_module(name, self.path)

    def _use_adapter(self, game: Game, seat: int) -> None:
        module, file = self.loaded, Path(self.setup["adapter"])
        course = sys.modules.get("plyground_adapter") or _run_as_module("plyground_adapter", file)
        if not hasattr(course, "choose"):
            raise LookupError("the adapter defines no function choose(player, position, seconds)")
        self._set_parameters(module, None)
        player = course.start(module, game, seat) if hasattr(course, "start") else module
        self._function = partial(course.choose, module if player is None else player)
        self._takes = parameter_count(self._function, self.setup["parameters"], "python")

    def _set_parameters(self, module: ModuleType, function: Callable[..., Any] | None) -> dict[str, Any]:
        """Set those that are globals of the file, and return those that the function takes."""
        given: dict[str, Any] = self.setup["parameters"]
        taken = inspect.signature(function).parameters if function and given else {}
        for name in given.keys() - taken:
            if not hasattr(module, name):
                raise LookupError(f"{name} is neither a parameter of its function nor a global of the file")
            setattr(module, name, given[name])
        return {name: given[name] for name in given.keys() & taken}


def kaggle_arguments(position: Position, seconds: float, bank_s: float, path: str) -> tuple[Struct, Struct]:
    game, step = position.game, len(position.moves)
    observation = Struct(
        board=list(position.cells), mark=position.turn, step=step, remainingOverageTime=bank_s
    )
    configuration = Struct(
        columns=game.columns,
        rows=game.rows,
        inarow=getattr(game, "line", None),
        actTimeout=int(seconds) if seconds % 1 == 0 else seconds,
        timeout=math.ceil(seconds),
        agentTimeout=60,
        episodeSteps=1000,
        runTimeout=1200,
        __raw_path__=path,
    )
    return observation, configuration


def _enter_folders(file: Path, root: str | None) -> str:
    """Make a bot's neighbours importable, and return the name of the package that it is in, if any."""
    top = file.parent
    while (top / "__init__.py").is_file() and top.name.isidentifier():
        top = top.parent
    sys.path[:0] = dict.fromkeys(map(str, filter(None, (file.parent, top, root))))
    os.chdir(top if root and top.is_relative_to(root) else file.parent)
    return ".".join(file.parent.relative_to(top).parts)


def _run_as_module(name: str, file: Path) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    module.__file__, module.__package__ = str(file), name.rpartition(".")[0]
    exec(_compiled(file.read_bytes(), str(file)), vars(module))
    return module


@lru_cache(4)
def _compiled(source: bytes, name: str) -> CodeType:
    return compile(source, name, "exec", dont_inherit=True)


def _may_play(value: object) -> bool:
    """Our library has a `choose` too, which a bot's file may import."""
    return callable(value) and not str(getattr(value, "__module__", "")).startswith(_OUR_LIBRARY)


def _is_whole(answer: Any) -> bool:
    is_integer = type(answer) is int or (
        isinstance(answer, numbers.Integral) and not isinstance(answer, bool)
    )
    return is_integer and abs(int(answer)) <= 10**6


def first_parameter(function: Callable[..., Any]) -> str:
    return next(iter(inspect.signature(function).parameters), "") if inspect.isfunction(function) else ""


def parameter_count(function: Callable[..., Any], given: dict[str, Any], kind: str) -> int:
    """Return how many arguments to pass. In `bot(position, depth=4)`, the depth is not meant as the time."""
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name not in given]
    if any(each.kind is each.VAR_POSITIONAL for each in parameters):
        return 2
    positional = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    if kind == "python" and len(positional) > 1:
        second = positional[1]
        return 2 if second.default is second.empty or _NAMED_AS_TIME.search(second.name) else 1
    return len(positional)
