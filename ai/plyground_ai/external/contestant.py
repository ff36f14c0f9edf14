"""Any bot behind one face, for those who run whole matches."""

from dataclasses import replace
from pathlib import Path

from plyground_ai.bots.choose import choose
from plyground_ai.bots.spec import BotSpec
from plyground_ai.errors import BadBot
from plyground_ai.external.limits import Answer, ResourceLimits
from plyground_ai.external.python import PythonBot
from plyground_ai.external.ugi import UgiBot
from plyground_games import IllegalMove, Position


class Contestant:
    """Keeps an outside bot's process from match to match, and starts another after a forfeit."""

    def __init__(self, spec: BotSpec, resource_limits: ResourceLimits) -> None:
        if spec.file is not None and not Path(spec.file).expanduser().is_file():
            raise BadBot(f"There is no bot file {spec.file}.")
        self._spec = self._seeded = spec
        self._resource_limits = resource_limits
        self._outside: PythonBot | UgiBot | None = None

    @property
    def uses_engine(self) -> bool:
        """Whether an outside bot has been seen to import our own bots and solver."""
        return self._outside is not None and self._outside.uses_engine

    @property
    def is_ready(self) -> bool:
        return not self._spec.is_outside or (self._outside is not None and self._outside.child.alive)

    def begin(self, seed: int | None = None) -> None:
        """Start a match, with this seed unless the bot has its own. Raises Forfeit."""
        self._seeded = self._spec if self._spec.seed is not None else replace(self._spec, seed=seed)
        if self._spec.is_outside:
            if self._outside is None or not self._outside.child.alive:
                self._outside = (UgiBot if self._spec.kind == "ugi" else PythonBot)(
                    self._spec, self._resource_limits
                )
            self._outside.begin(self._seeded.seed)

    def move(self, position: Position) -> Answer:
        """Return a legal move, or raise Forfeit."""
        if self._outside is None:
            choice = choose(self._seeded, position, cap_s=self._resource_limits.move_s)
            return Answer(
                choice.move, choice.seconds, choice.score, "", choice.ply, choice.capped, choice.gamble
            )
        answer = self._outside.move(position)
        try:
            position.play(answer.move)
        except IllegalMove as error:
            returned = answer.move - (self._spec.kind == "kaggle")
            counting = (
                " (Kaggle counts from 0, and this message from 1)" if self._spec.kind == "kaggle" else ""
            )
            forfeit = self._outside.child.forfeit(
                "illegal_move", f"it answered {returned}{counting}: {error}"
            )
            forfeit.printed = answer.printed
            raise forfeit from None
        return answer

    def close(self) -> None:
        if self._outside:
            self._outside.child.end()
