"""Asking any bot for a move. Whatever is not our own code runs in a child process, with a deadline."""

import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from plyground_ai.bots.built_in import choose_here
from plyground_ai.bots.spec import BotSpec, parse_bot
from plyground_ai.choice import Choice
from plyground_ai.errors import BadBot
from plyground_ai.external.evaluation import EvaluationProcess
from plyground_ai.external.limits import Forfeit, ResourceLimits, TimeBudget
from plyground_ai.external.python import NotebookRun, PythonBot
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
    sys.stderr.write(process.child.take_printed(_OWN_USE.output_bytes))
    return answer


class Contestant:
    """A bot for whole matches. It keeps its process between them, and starts another after a forfeit."""

    def __init__(self, spec: BotSpec, resource_limits: ResourceLimits) -> None:
        if spec.file is not None and not Path(spec.file).expanduser().is_file():
            raise BadBot(f"There is no bot file {spec.file}.")
        if spec.adapter is not None and not Path(spec.adapter).is_file():
            raise BadBot(f"There is no adapter file {spec.adapter}.")
        if spec.eval and resource_limits.confines(spec):
            raise BadBot("An eval file runs inside our own search, so it cannot be put in the sandbox.")
        self.spec = self._seeded = spec
        self._limits = resource_limits
        self._process: PythonBot | UgiBot | EvaluationProcess | None = None
        # The seats in which a rehearsal has been seen to change nothing, or to fail.
        self._unrehearsed: set[Seat] = set()

    @property
    def python(self) -> PythonBot | None:
        """A Python bot's process, which knows what it has seen the bot do."""
        return self._process if isinstance(self._process, PythonBot) else None

    @property
    def is_ready(self) -> bool:
        return not self.spec.has_process or (self._process is not None and self._process.child.alive)

    @property
    def is_costly(self) -> bool:
        """Whether its process has run a notebook, which another would have to do again."""
        return bool(self.python and self.python.is_costly)

    @property
    def doubt(self) -> str | None:
        """Why this may not be the bot that its author made."""
        return self.python.notebook_run.doubt if self.python else None

    def begin(self, game: Game, seat: Seat = 1, seed: int | None = None, opening: Sequence[int] = ()) -> None:
        """Start a match after these moves, with this seed unless the bot has its own. Raises Forfeit.

        Many Python bots set themselves up on their first turn. If the opening has taken that turn from
        one, it is shown that position first, and its answer is thrown away.
        """
        spec = self._seeded = self.spec if self.spec.seed is not None else replace(self.spec, seed=seed)
        self.finish()
        if not self.is_ready:
            self.close()
            outside = UgiBot if spec.kind == "ugi" else PythonBot
            self._process = EvaluationProcess(self._limits) if spec.eval else outside(spec, self._limits)
        if isinstance(self._process, EvaluationProcess):
            self._process.load(spec.eval or "")
        elif self._process:
            self._process.begin(game, seat, spec.seed)
        if self.python and len(opening) >= seat and seat not in self._unrehearsed:
            try:
                if not self.python.rehearse(game.position(opening[: seat - 1]), spec.seed):
                    self._unrehearsed.add(seat)
            except Forfeit:  # That move is no part of the match, so it costs nothing.
                self._unrehearsed.add(seat)
                self.begin(game, seat, seed)

    def finish(self) -> None:
        """End a match. If a supervised bot has started threads or processes, they end with its own."""
        process = self._process
        if self.python:
            self.python.end_fork()
        if not (isinstance(process, PythonBot | UgiBot) and self.is_ready):
            return
        if (self.python and self.python.is_spent) or (self._limits.supervised and process.has_company):
            self.close()

    def move(self, position: Position, cap_s: float | None = None) -> Choice:
        """Return a legal move, or raise Forfeit. `cap_s` replaces a built-in bot's time."""
        process = self._process
        if isinstance(process, PythonBot | UgiBot):
            try:
                return self._check_legal(process, process.move(position), position)
            except Forfeit as forfeit:
                raise (self.python.blame_choice(forfeit, position) if self.python else forfeit) from None
        move_s = cap_s or TimeBudget(self._limits).advised_s(position)
        search = partial(choose_here, self._seeded.for_game(position.game), position, move_s, ())
        if process is None:
            return search()
        choice = process.call(search, Choice, move_s + _EVALUATION_GRACE_S)
        return replace(choice, printed=process.child.take_printed())

    def close(self) -> None:
        if self._process:
            self._process.close()

    def _check_legal(self, process: PythonBot | UgiBot, choice: Choice, position: Position) -> Choice:
        try:
            position.check(choice.move)
        except IllegalMove as error:
            is_kaggle = self.spec.kind == "kaggle"
            counting = f", which is move {choice.move} when counted from 1" if is_kaggle else ""
            process.child.end_match()
            reason = f"it answered {choice.move - is_kaggle}{counting}: {error}"
            raise Forfeit("illegal_move", reason, choice.printed) from None
        return choice


@dataclass(frozen=True, slots=True)
class Loading:
    """How loading a bot went. With a `fault`, it cannot even begin a match."""

    fault: Forfeit | None = None
    notebook_run: NotebookRun = field(default_factory=NotebookRun)


def try_loading(contestant: Contestant, game: Game) -> Loading:
    fault = None
    try:
        contestant.begin(game)
        _try_a_move(contestant, game)
    except Forfeit as forfeit:
        fault = forfeit
    except ValueError as error:
        fault = Forfeit("crash", str(error))
    contestant.finish()
    return Loading(fault, contestant.python.notebook_run if contestant.python else NotebookRun())


def _try_a_move(contestant: Contestant, game: Game) -> None:
    """Ask for a move where only that shows whether the bot can play at all.

    It reads a built-in bot's files. It shows whether a file has what its adapter asks for, and whether
    the callable that comes after a Kaggle file's agent is an agent too.
    """
    if contestant.python and contestant.python.passed_over:
        contestant.move(game.position())
        return
    try:
        if contestant.spec.adapter or not contestant.spec.is_outside:
            contestant.move(game.position(), cap_s=0.001)
    except Forfeit:
        if contestant.python is None or contestant.python.is_no_bot:
            raise  # Any other fault is the match's.
