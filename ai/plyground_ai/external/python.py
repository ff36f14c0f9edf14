"""`python` and `kaggle` bots: a file that `python_host.py` runs."""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

from plyground_ai.bots.spec import BotSpec
from plyground_ai.choice import Choice
from plyground_ai.external.child_process import Child
from plyground_ai.external.limits import GRACE_S, LOADING_S, ResourceLimits
from plyground_games import Position

_HOST = Path(__file__).with_name("python_host.py")


class PythonBot:
    def __init__(self, spec: BotSpec, resource_limits: ResourceLimits) -> None:
        path = Path(spec.file or "").expanduser().resolve()
        command = [sys.executable, "-P", "-X", "utf8", str(_HOST), spec.kind, str(path)]
        self._resource_limits = resource_limits
        self._has_bank = spec.kind == "kaggle"
        self._bank_s = 0.0
        self.uses_engine = False
        self.child = Child(
            [*command, spec.function] if spec.function else command, resource_limits, path.parent
        )

    def begin(self, seed: int | None) -> None:
        self._bank_s = self._resource_limits.bank_s if self._has_bank else 0.0
        started = time.perf_counter()
        self._ask({"seed": seed}, LOADING_S + self._bank_s)
        self._charge(time.perf_counter() - started)  # On Kaggle, loading counts.

    def move(self, position: Position) -> Choice:
        request = {"game": position.game.name, "moves": position.moves, "bank_s": self._bank_s}
        started, move_s = time.perf_counter(), self._resource_limits.move_s
        reply = self._ask(request | {"seconds": move_s}, move_s + self._bank_s + GRACE_S)
        seconds = time.perf_counter() - started
        self._charge(seconds)
        if "unusable" in reply:
            raise self.child.forfeit(
                "illegal_move", f"it answered {reply['unusable']}, which is no whole number"
            )
        score = reply["score"] if reply["score"] is not None and math.isfinite(reply["score"]) else None
        return Choice(reply["move"], score, seconds=seconds, printed=self.child.printed())

    def _charge(self, seconds: float) -> None:
        self._bank_s = max(0.0, self._bank_s - max(0.0, seconds - self._resource_limits.move_s))

    def _ask(self, request: dict[str, Any], limit_s: float) -> dict[str, Any]:
        self.child.say(json.dumps(request))
        try:
            reply: dict[str, Any] = json.loads(self.child.hear(time.perf_counter() + limit_s))
            self.uses_engine |= reply["engine"]
        except (ValueError, TypeError, KeyError):
            raise self.child.forfeit("crash", "it wrote into the referee's own pipe") from None
        if "error" in reply:
            raise self.child.forfeit("crash", reply["error"])
        return reply
