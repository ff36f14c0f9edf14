"""Runs inside a Python bot's own process: `python python_host.py KIND FILE [FUNCTION]`.

It reads one JSON request a line, and answers each with one. A request that has no `moves` starts a
match, and runs the file afresh, since a bot's globals last for one match.
"""

import inspect
import json
import numbers
import os
import random
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, TextIO

from plyground_games import Position, game_named

_MAX_SHOWN_CHARACTERS = 60


class Struct(dict[str, Any]):
    """Kaggle's agents read both `x.board` and `x["board"]`."""

    def __init__(self, **fields: Any) -> None:
        super().__init__(fields)
        self.__dict__ = self


class Bot:
    def __init__(self, kind: str, path: Path, function: str | None) -> None:
        self._kind = kind
        module = sys.modules["plyground_entrant"] = ModuleType("plyground_entrant")
        module.__file__ = str(path)
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
        self._function = _function_in(vars(module), function, "agent" if kind == "kaggle" else "choose")

    def move(self, position: Position, seconds: float, bank_s: float) -> dict[str, object]:
        arguments = (
            _kaggle_arguments(position, seconds, bank_s) if self._kind == "kaggle" else (position, seconds)
        )
        answer = self._function(*arguments[: _parameter_count(self._function)])
        score = None
        if self._kind == "python" and isinstance(answer, tuple) and len(answer) == 2:
            answer, score = answer[0], float(answer[1])
        if not isinstance(answer, numbers.Integral) or isinstance(answer, bool) or abs(int(answer)) > 10**6:
            return {"unusable": repr(answer)[:_MAX_SHOWN_CHARACTERS]}
        return {"move": int(answer) + (self._kind == "kaggle"), "score": score}


def _function_in(names: dict[str, Any], wanted: str | None, usual: str) -> Callable[..., Any]:
    """Kaggle takes the last callable, but real files end in a class by mistake, so names come first."""
    callables: dict[str, Callable[..., Any]] = {
        name: value for name, value in names.items() if callable(value)
    }
    if wanted is not None and wanted not in callables:
        raise LookupError(f"the file defines no function {wanted}")
    if not callables:
        raise LookupError(f"the file defines no function; name it {usual}")
    return callables.get(wanted or usual) or list(callables.values())[-1]


def _parameter_count(function: Callable[..., Any]) -> int:
    parameters = inspect.signature(function).parameters.values()
    if any(each.kind is each.VAR_POSITIONAL for each in parameters):
        return 2
    return sum(each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD) for each in parameters)


def _kaggle_arguments(position: Position, seconds: float, bank_s: float) -> tuple[Struct, Struct]:
    game = position.game
    observation = Struct(board=list(position.cells), mark=position.turn, step=len(position.moves))
    observation.remainingOverageTime = bank_s  # type: ignore[attr-defined]
    size = {"columns": game.columns, "rows": game.rows, "inarow": getattr(game, "line", None)}
    return observation, Struct(**size, actTimeout=seconds, timeout=seconds)


def _seed(seed: int | None) -> None:
    random.seed(seed)
    if seed is not None and "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed % 2**32)


def _failure(error: BaseException) -> dict[str, object]:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)
    return {"error": f"{type(error).__name__}: {' '.join(str(error).split())}"[:300]}


def take_pipes() -> tuple[TextIO, TextIO]:
    """Make the pipes ours alone: other code reads nothing, and what it prints goes to standard error."""
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.dont_write_bytecode = True
    return requests, replies


def main(kind: str, file: str, function: str | None = None) -> None:
    requests, replies = take_pipes()
    sys.path.insert(0, str(Path(file).parent))
    sys.argv = [file]
    bot = None
    for request in map(json.loads, requests):
        reply: dict[str, object] = {}
        try:
            if bot and "moves" in request:
                position = game_named(request["game"]).position(request["moves"])
                reply = bot.move(position, request["seconds"], request["bank_s"])
            else:
                _seed(request["seed"])
                bot = Bot(kind, Path(file), function)
                _seed(request["seed"])  # Again, for a NumPy that the file has just imported.
        except BaseException as error:
            reply = _failure(error)
        sys.stderr.flush()
        print(json.dumps(reply | {"engine": "plyground_ai" in sys.modules}), file=replies, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
