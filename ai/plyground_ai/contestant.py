"""Asking any bot for a move. Whatever is not our own code runs in a child process, with a deadline."""

import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from plyground_ai.bots.built_in import choose_here
from plyground_ai.bots.spec import BotSpec, parse_bot
from plyground_ai.choice import Choice
from plyground_ai.errors import BadBot
from plyground_ai.external.evaluation import EvaluationProcess
from plyground_ai.external.limits import Forfeit, ResourceLimits, TimeBudget
from plyground_ai.external.python import PythonBot
from plyground_ai.external.ugi import UgiBot
from plyground_ai.human.model import Model
from plyground_games import BadInput, Game, IllegalMove, Position, Seat

T = TypeVar("T")
# One call of an evaluation may take this much longer than the whole move, or else the second limit.
_EVALUATION_GRACE_S, _EVALUATION_S = 2.0, 10.0
_OWN_USE = ResourceLimits(memory_mib=1024 * 1024, output_bytes=256 * 1024 * 1024)
_this_thread = threading.local()


def choose(
    bot: str | BotSpec, position: Position, *, cap_s: float | None = None, models: Sequence[Model] = ()
) -> Choice:
    """Return the move that a bot plays here, after at most `cap_s` seconds of thought.

    One of `models` replaces the shipped human model of its game.
    """
    spec = (parse_bot(bot) if isinstance(bot, str) else bot).for_game(position.game)
    if position.outcome:
        raise BadInput("The match is already over, so there is no move to make.")
    if spec.is_outside:
        raise BadBot(f"A {spec.kind} bot runs in a process of its own, so `choose` cannot ask it.")
    return run_search(spec, partial(choose_here, spec, position, cap_s, models), Choice, cap_s)


def run_search(spec: BotSpec, search: Callable[[], T], answer_type: type[T], cap_s: float | None = None) -> T:
    """Run a picklable search of a built-in bot: here, or in this thread's child if it has an `eval`."""
    if spec.eval is None:
        return search()
    process: EvaluationProcess | None = getattr(_this_thread, "process", None)
    if process is None or not process.child.alive:
        process = _this_thread.process = EvaluationProcess(_OWN_USE)
    try:
        process.load(spec.eval)
        answer = process.call(
            search, answer_type, _EVALUATION_S if cap_s is None else cap_s + _EVALUATION_GRACE_S
        )
    except Forfeit as forfeit:
        sys.stderr.write(forfeit.printed)
        raise BadBot(forfeit.reason) from None
    except BaseException:
        process.child.end()  # After Ctrl-C, its answer must not be taken for the next one's.
        raise
    sys.stderr.write(process.child.printed(_OWN_USE.output_bytes))
    return answer


class Contestant:
    """A bot for whole matches. It keeps its process between them, and starts another after a forfeit."""

    def __init__(self, spec: BotSpec, resource_limits: ResourceLimits) -> None:
        if spec.file is not None and not Path(spec.file).expanduser().is_file():
            raise BadBot(f"There is no bot file {spec.file}.")
        if spec.adapter is not None and not Path(spec.adapter).is_file():
            raise BadBot(f"There is no adapter file {spec.adapter}.")
        if spec.eval and resource_limits.sandbox:
            raise BadBot("An eval file runs inside our own search, so it cannot be put in the sandbox.")
        self._spec = self._seeded = spec
        self._limits = resource_limits
        self._process: PythonBot | UgiBot | EvaluationProcess | None = None

    @property
    def python(self) -> PythonBot | None:
        """A Python bot's process, which knows what it has seen the bot do."""
        return self._process if isinstance(self._process, PythonBot) else None

    @property
    def is_ready(self) -> bool:
        return not self._spec.has_process or (self._process is not None and self._process.child.alive)

    def begin(self, game: Game, seat: Seat = 1, seed: int | None = None) -> None:
        """Start a match, with this seed unless the bot has its own. Raises Forfeit."""
        spec = self._seeded = self._spec if self._spec.seed is not None else replace(self._spec, seed=seed)
        self.finish()
        if not self.is_ready:
            outside = UgiBot if spec.kind == "ugi" else PythonBot
            self._process = EvaluationProcess(self._limits) if spec.eval else outside(spec, self._limits)
        if isinstance(self._process, EvaluationProcess):
            self._process.load(spec.eval or "")
        elif self._process:
            self._process.begin(game, seat, spec.seed)

    def finish(self) -> None:
        """End a match. If a supervised bot has started threads or processes, they end with its own."""
        process = self._process
        is_supervised = self._limits.supervised and self.is_ready
        if is_supervised and isinstance(process, PythonBot | UgiBot) and process.has_company:
            self.close()

    def move(self, position: Position) -> Choice:
        """Return a legal move, or raise Forfeit."""
        process, move_s = self._process, TimeBudget(self._limits).advised_s(position)
        if isinstance(process, PythonBot | UgiBot):
            return self._checked(process, process.move(position), position)
        search = partial(choose_here, self._seeded.for_game(position.game), position, move_s, ())
        if process is None:
            return search()
        choice = process.call(search, Choice, move_s + _EVALUATION_GRACE_S)
        return replace(choice, printed=process.child.printed())

    def close(self) -> None:
        if self._process:
            self._process.close()

    def _checked(self, process: PythonBot | UgiBot, choice: Choice, position: Position) -> Choice:
        try:
            position.check(choice.move)
        except IllegalMove as error:
            is_kaggle = self._spec.kind == "kaggle"
            counting = " (Kaggle counts from 0, and this message from 1)" if is_kaggle else ""
            process.child.end()
            reason = f"it answered {choice.move - is_kaggle}{counting}: {error}"
            raise Forfeit("illegal_move", reason, choice.printed) from None
        return choice


def fault_on_loading(spec: BotSpec, game: Game, resource_limits: ResourceLimits) -> Forfeit | None:
    """Return why a bot cannot even begin a match, if it cannot."""
    try:
        if not spec.is_outside:  # Its files are read by its first move, so it makes a quick one.
            resource_limits = replace(resource_limits, move_s=0.001)
        with closing(Contestant(spec.for_game(game), resource_limits)) as contestant:
            contestant.begin(game)
            if not spec.is_outside or spec.adapter:
                _try_a_move(contestant, game)
    except Forfeit as forfeit:
        return forfeit
    except ValueError as error:
        return Forfeit("crash", str(error))
    return None


def _try_a_move(contestant: Contestant, game: Game) -> None:
    """Only a move shows whether a file has what its adapter asks for. Any other fault is the match's."""
    try:
        contestant.move(game.position())
    except Forfeit:
        if contestant.python is None or contestant.python.is_no_bot:
            raise
