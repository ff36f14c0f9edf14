"""`python` and `kaggle` bots: a file or a notebook, which the package `host` runs in a process of its own."""

import json
import re
import sys
import tempfile
from contextlib import ExitStack, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import msgspec

import plyground_games
from plyground_ai.bots.function_choice import (
    USUAL_NAMES,
    agent_passed_over,
    function_that_plays,
    is_named_like_an_observation,
)
from plyground_ai.bots.python_source import function_of_notebook, names_asked_by, written_bot
from plyground_ai.bots.spec import BotSpec
from plyground_ai.choice import Choice
from plyground_ai.external.child_process import Child
from plyground_ai.external.limits import LOADING_S, Forfeit, MachineFault, ResourceLimits, TimeBudget
from plyground_ai.external.sandbox import ORIGINAL, Sandbox
from plyground_ai.notebooks.cells import read_notebook
from plyground_ai.notebooks.program import NotebookProgram, program_for
from plyground_games import Game, Position, Seat
from plyground_games.errors import sanitize

_HOST = Path(__file__).resolve().with_name("host")
_RULES = Path(plyground_games.__file__).parent
_START_HOST = """
import sys
sys.path[:] = filter(None, sys.path)
from importlib.util import module_from_spec, spec_from_file_location
spec = spec_from_file_location("plyground_host", sys.argv[1] + "/__init__.py")
sys.modules[spec.name] = module_from_spec(spec)
from plyground_host.main import main
main()
"""
# After a notebook's time is up, its remaining definitions are still made.
_AFTERMATH_S = 15.0


class _Failure(msgspec.Struct):
    step: int
    what: str
    traceback: str


class _Reply(msgspec.Struct):
    engine: bool = False
    company: bool = False
    warnings: list[str] = []
    move: int = 0
    score: float | None = None
    # In the order of their definition, each with the name of its first parameter.
    callables: dict[str, str] | None = None
    unusable: str | None = None
    error: str | None = None
    is_no_bot: bool = False
    doubtful: bool = False
    has_changed: bool = False
    failures: list[_Failure] = []
    forks: bool = False
    fork_ended: bool = False


class _Question(msgspec.Struct):
    """A request for a move."""

    do: Literal["move", "rehearse"]
    cells: tuple[int, ...]
    moves: tuple[int, ...]
    last_cell: int | None
    seconds: float
    bank_s: float
    seed: int | None


_reply_in = msgspec.json.Decoder(_Reply).decode


class NotebookRun(msgspec.Struct):
    """What was left out of a notebook, or failed.

    With a `doubt`, the bot may not be what its author made. A plain file can have one too.
    """

    notes: list[str] = []
    doubt: str | None = None
    tracebacks: str = ""


class PythonBot:
    def __init__(self, spec: BotSpec, limits: ResourceLimits, checks: str = "") -> None:
        """Start the process, but none of the bot's code. Raises MachineFault.

        `checks` is the source of any checks that it will run, since a notebook must keep what they use.
        """
        self._limits, self._has_bank = limits, spec.kind == "kaggle"
        self._kind = spec.kind
        self._budget = TimeBudget(limits)
        # What the bot's process has said of itself.
        self.uses_engine = self.has_company = self.is_no_bot = False
        self.warnings: list[str] = []
        self.notebook_run = NotebookRun()
        file = Path(spec.file or "").expanduser().resolve()
        self._program: NotebookProgram | None
        self._program, self.function = (
            _program_of(spec, file, checks) if file.suffix == ".ipynb" else (None, spec.function)
        )
        self._chosen = None if spec.adapter or spec.function else self.function
        # A function that does not play, although the file's author may have meant it to.
        self.passed_over: str | None = None
        self._plays_an_agent = False
        self._is_loaded = self._forks = self._has_fork = False
        self._scratch = ExitStack()
        self.child, paths = self._start(spec, file)
        try:
            self._ask({"kind": spec.kind, "parameters": _parameters(spec)} | paths)
        except Forfeit as forfeit:
            self.close()
            raise MachineFault(f"A bot's process cannot be started: {forfeit.last_words}") from None

    @property
    def is_spent(self) -> bool:
        """Whether this is a notebook that could not be forked, and so lasts for only one match."""
        return self._is_loaded and not self._forks

    @property
    def is_costly(self) -> bool:
        """Whether it has run a notebook, which another process would have to do again."""
        return self._forks and self.child.alive

    def begin(self, game: Game, seat: Seat, seed: int | None) -> None:
        self._budget = TimeBudget(self._limits, has_bank=self._has_bank)
        loading_s = self._limits.loading_s + self._budget.bank_s
        if self._program and not self._is_loaded:
            self._load_notebook(self._program, loading_s)
        started, self._has_fork = self.child.clock_s(), self._forks
        request = {"do": "begin", "game": game.name, "seat": seat, "function": self.function}
        callables = self._ask(request | {"seed": seed}, loading_s).callables
        if callables is not None:
            self._choose_function(callables)
        if self._has_bank:  # On Kaggle, loading counts.
            self._budget.charge(self.child.clock_s() - started)

    def run_check(self, source: str, name: str, seconds: float) -> None:
        """Load the bot's module, and give it to one function of a file of checks. Raises Forfeit."""
        if self._program and not self._is_loaded:
            self._load_notebook(self._program, self._limits.loading_s)
        self._has_fork = self._forks
        self._ask({"do": "open"}, self._limits.loading_s)
        self._ask({"do": "check", "source": source, "name": name}, seconds)

    def rehearse(self, position: Position, seed: int | None) -> bool:
        """Ask for a move that is neither played nor timed. Return whether that changed the bot at all."""
        has_changed = self._ask_about(position, "rehearse", seed).has_changed
        self.child.take_printed()
        return has_changed

    def move(self, position: Position) -> Choice:
        started = self.child.clock_s()
        reply = self._ask_about(position, "move")
        self._budget.charge(seconds := self.child.clock_s() - started)
        if reply.unusable is not None:
            raise self.child.forfeit("illegal_move", f"it answered {reply.unusable}, which is not an int")
        return Choice(reply.move, reply.score, seconds=seconds, printed=self.child.take_printed())

    def blame_choice(self, forfeit: Forfeit, position: Position | None = None) -> Forfeit:
        """Return a forfeit that names the function passed over, if that may be why, and record the doubt.

        A function that looks like an agent, and fails only after the first move, has a fault of its own.
        """
        if not self.passed_over or (self._plays_an_agent and position and position.moves):
            return forfeit
        playing, meant = self.function, self.passed_over
        self.notebook_run.doubt = self.notebook_run.doubt or sanitize(
            f"Its last callable, {playing}, plays as on Kaggle, and fails. "
            f"If {meant} is the bot, put it last."
        )
        if forfeit.is_doubtful or forfeit.fault not in ("crash", "illegal_move"):
            return forfeit  # Kaggle has other packages and other limits, so it might not fail there.
        reason = (
            f"{forfeit.reason} (it plays {playing}, the file's last callable, "
            f"and so would fail on Kaggle too; put {meant} last, or give function={meant})"
        )
        return Forfeit(forfeit.fault, reason, forfeit.printed, forfeit.is_doubtful)

    def end_fork(self) -> None:
        """End the fork that has played a match, and pass over whatever it still said."""
        if not (self._has_fork and self.child.alive):
            return
        self._has_fork = False
        self.child.end_match()
        self.child.say('{"do": "nothing"}')  # This wakes it.
        deadline = self.child.clock_s() + LOADING_S
        try:
            while '{"fork_ended": true' not in self.child.hear(deadline):
                continue
        except Forfeit:
            self.close()
            return
        self.child.take_printed()
        self.child.pause()

    def close(self) -> None:
        self.child.end()
        self._scratch.close()

    def _start(self, spec: BotSpec, file: Path) -> tuple[Child, dict[str, str | None]]:
        """Return the process, and the paths as it sees them.

        A notebook that was handed in gets a copy of its folder, since it may write over its own files.
        """
        ours = {"host": _HOST, "rules": _RULES} | (
            {"adapter": Path(spec.adapter).resolve()} if spec.adapter else {}
        )
        paths = {"file": str(file), "root": spec.folder, "adapter": None, "original": None}
        paths |= {name: str(path) for name, path in ours.items()}
        is_copied = bool(self._program and spec.folder)
        command = [self._limits.python or sys.executable, "-X", "utf8", "-c", _START_HOST]
        if self._limits.confines(spec):
            shown = {name: f"/plyground/{name}/{path.name}" for name, path in ours.items()}
            extras = {shown[name]: path for name, path in ours.items()}
            sandbox = Sandbox.of(spec, self._limits.python, extras, is_copied=is_copied)
            paths = {name: path and sandbox.inside(path) for name, path in paths.items()} | shown
            paths["original"] = str(ORIGINAL) if is_copied else None
            return sandbox.start([*command, shown["host"]], self._limits), paths
        if is_copied and spec.folder:
            scratch = tempfile.TemporaryDirectory(dir=Path(spec.folder).parent, ignore_cleanup_errors=True)
            copy = Path(self._scratch.enter_context(scratch))
            paths |= {
                "original": spec.folder,
                "root": str(copy),
                "file": str(copy / file.relative_to(spec.folder)),
            }
        return Child([*command, str(_HOST)], self._limits), paths

    def _load_notebook(self, program: NotebookProgram, seconds: float) -> None:
        run = self.notebook_run = NotebookRun(list(program.left_out))
        if program.module:
            run.notes.insert(0, f"The bot is {program.module}, which the notebook writes.")
        elif self._chosen not in (None, "choose"):
            run.notes.insert(0, f"The bot is the notebook's function {self._chosen}.")
        try:
            reply = self._ask(asdict(program) | {"do": "load", "seconds": seconds}, seconds + _AFTERMATH_S)
        except Forfeit as forfeit:
            run.doubt = sanitize(f"The notebook did not finish: {forfeit}.")
            raise
        for failure in reply.failures:
            step = program.steps[failure.step]
            run.notes.append(
                note := sanitize(f"In code cell {step.cell}, {step.shown} {failure.what.rstrip('.')}.")
            )
            if step.matters and not run.doubt:
                run.doubt, run.tracebacks = f"{note} That could have changed the bot.", failure.traceback
        self._is_loaded, self._forks = True, reply.forks
        if reply.forks:
            self.child.keep_between_matches()

    def _choose_function(self, callables: dict[str, str]) -> None:
        function = self.function = function_that_plays(self._kind, callables)
        if function is None:
            raise self.child.forfeit(
                "crash", f"the file defines no function; name it {USUAL_NAMES[self._kind]}"
            )
        if self._kind == "kaggle":
            self.passed_over = agent_passed_over(callables, function)
            self._plays_an_agent = is_named_like_an_observation(callables[function])
        try:
            self._ask({"do": "use", "function": function})
        except Forfeit as forfeit:
            raise self.blame_choice(forfeit) from None

    def _ask_about(
        self, position: Position, do: Literal["move", "rehearse"], seed: int | None = None
    ) -> _Reply:
        budget = self._budget
        question = _Question(
            do,
            position.cells,
            position.moves,
            position.last_cell,
            budget.advised_s(position),
            budget.bank_s,
            seed,
        )
        return self._exchange(msgspec.json.encode(question).decode(), budget.allowed_s)

    def _ask(self, request: dict[str, Any], limit_s: float = LOADING_S) -> _Reply:
        """A path need not be valid Unicode, which only the slower `json` can pass on."""
        return self._exchange(json.dumps(request), limit_s)

    def _exchange(self, line: str, limit_s: float) -> _Reply:
        self.child.say(line)
        try:
            reply = _reply_in(self.child.hear(self.child.clock_s() + limit_s, limit_s))
        except (RecursionError, msgspec.DecodeError):
            raise self.child.forfeit("crash", "it wrote into the referee's own pipe") from None
        self.child.pause()
        self.uses_engine |= reply.engine
        self._has_fork &= not reply.fork_ended
        self.has_company, self.is_no_bot = reply.company and not self._forks, reply.is_no_bot
        self.warnings = [sanitize(each[:300]) for each in reply.warnings[:5]]
        if reply.error is not None:
            raise self.child.forfeit("crash", reply.error[:500], is_doubtful=reply.doubtful)
        return reply


def _parameters(spec: BotSpec) -> dict[str, Any]:
    """A value that reads as JSON, such as `4` or `true`, is passed as that, and any other as text."""
    values: dict[str, Any] = dict(spec.parameters)
    for name, text in spec.parameters:
        with suppress(ValueError):
            values[name] = json.loads(text.lower() if text in ("True", "False") else text)
    return values


def _program_of(spec: BotSpec, file: Path, checks: str) -> tuple[NotebookProgram, str | None]:
    """Return what to run of a notebook, and its bot's function if that is known beforehand."""
    notebook, asked = read_notebook(file), [spec.function] if spec.function else []
    if spec.adapter:
        asked = names_asked_by(Path(spec.adapter))
    module = written_bot(notebook, file.stem, asked)
    function = spec.function or (None if module else function_of_notebook(notebook))
    wanted = [*(asked or filter(None, [function])), *(name for name, _ in spec.parameters)]
    wanted += re.findall(r"\w+", checks)
    return program_for(notebook, wanted, module), function
