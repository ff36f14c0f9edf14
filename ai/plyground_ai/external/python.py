"""`python` and `kaggle` bots: a file that `python_host.py` runs."""

import json
import math
import re
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

import plyground_games
from plyground_ai.bots import notebooks
from plyground_ai.bots.python_source import entry_point, parsed
from plyground_ai.bots.spec import BotSpec
from plyground_ai.choice import Choice
from plyground_ai.external.child_process import Child
from plyground_ai.external.limits import LOADING_S, ResourceLimits, TimeBudget
from plyground_ai.external.sandbox import Sandbox
from plyground_games import Game, Position, Seat
from plyground_games.errors import sanitize

_HOST = Path(__file__).resolve().with_name("python_host.py")
_RULES = Path(plyground_games.__file__).parent


class _Reply(msgspec.Struct):
    engine: bool
    company: bool
    warnings: list[str]
    move: int = 0
    score: float | None = None
    function: str | None = None
    unusable: str | None = None
    error: str | None = None
    is_no_bot: bool = False


class PythonBot:
    def __init__(self, spec: BotSpec, limits: ResourceLimits) -> None:
        self._limits, self._has_bank = limits, spec.kind == "kaggle"
        self._budget = TimeBudget(limits)
        # What the bot's process has said of itself.
        self.uses_engine = self.has_company = self.is_no_bot = False
        self.function: str | None = None
        self.warnings: list[str] = []
        file = Path(spec.file or "").expanduser().resolve()
        ours = {"host": _HOST, "rules": _RULES} | (
            {"adapter": Path(spec.adapter).resolve()} if spec.adapter else {}
        )
        setup = {"kind": spec.kind, "parameters": _parameters(spec)} | _source(spec, file)
        paths = {"file": str(file), "root": spec.folder, "adapter": None} | {
            k: str(v) for k, v in ours.items()
        }
        command = [limits.python or sys.executable, "-X", "utf8"]
        if limits.sandbox:
            shown = {name: f"/plyground/{name}/{path.name}" for name, path in ours.items()}
            sandbox = Sandbox.of(spec, limits.python, {shown[name]: path for name, path in ours.items()})
            paths = {name: path and sandbox.inside(path) for name, path in paths.items()} | shown
            self.child = Child(sandbox.command([*command, shown["host"]]), limits)
        else:
            self.child = Child([*command, str(_HOST)], limits)
        self.child.say(json.dumps(setup | paths))

    def begin(self, game: Game, seat: Seat, seed: int | None) -> None:
        self._budget, started = TimeBudget(self._limits, has_bank=self._has_bank), time.perf_counter()
        request = {"game": game.name, "seat": seat, "seed": seed, "seconds": self._limits.move_s}
        self.function = self._ask(request, LOADING_S + self._budget.bank_s).function
        if self._has_bank:  # On Kaggle, loading counts.
            self._budget.charge(time.perf_counter() - started)

    def move(self, position: Position) -> Choice:
        budget, started = self._budget, time.perf_counter()
        request = {"game": position.game.name, "moves": position.moves, "bank_s": budget.bank_s}
        reply = self._ask(request | {"seconds": budget.advised_s(position)}, budget.allowed_s)
        budget.charge(seconds := time.perf_counter() - started)
        if reply.unusable is not None:
            raise self.child.forfeit(
                "illegal_move", f"it answered {reply.unusable}, which is no whole number"
            )
        score = reply.score if reply.score is not None and math.isfinite(reply.score) else None
        return Choice(reply.move, score, seconds=seconds, printed=self.child.printed())

    def close(self) -> None:
        self.child.end()

    def _ask(self, request: dict[str, Any], limit_s: float) -> _Reply:
        self.child.say(json.dumps(request))
        try:
            reply = msgspec.convert(json.loads(self.child.hear(time.perf_counter() + limit_s)), _Reply)
        except (ValueError, RecursionError, msgspec.ValidationError):
            raise self.child.forfeit("crash", "it wrote into the referee's own pipe") from None
        self.child.pause()
        self.uses_engine |= reply.engine
        self.has_company, self.is_no_bot = reply.company, reply.is_no_bot
        self.warnings = [sanitize(each[:300]) for each in reply.warnings[:5]]
        if reply.error is not None:
            raise self.child.forfeit("crash", reply.error[:500])
        return reply


def _parameters(spec: BotSpec) -> dict[str, Any]:
    """A value that reads as JSON, such as `4` or `true`, is passed as that, and any other as text."""
    values: dict[str, Any] = dict(spec.parameters)
    for name, text in spec.parameters:
        with suppress(ValueError):
            values[name] = json.loads(text.lower() if text in ("True", "False") else text)
    return values


def _source(spec: BotSpec, file: Path) -> dict[str, Any]:
    """For a notebook, return what the function depends on, or whatever the adapter may ask for."""
    if file.suffix != ".ipynb":
        return {"source": None, "function": spec.function}
    statements = notebooks.statements_in(file)
    function = spec.function or (entry_point(parsed(file)) or [None])[-1]
    wanted = [function or ""]
    if spec.adapter:
        wanted = re.findall(r"[.\"'](\w+)", Path(spec.adapter).read_text("utf-8", "replace"))
    return {"source": notebooks.source_for(statements, wanted), "function": function}
