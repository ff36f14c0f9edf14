"""A ladder's field: its bots, baselines and submissions, each either entered or left out with the reason."""

import tempfile
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from plyground_ai.bots.python_source import kind_of
from plyground_ai.bots.spec import KINDS, BotSpec, parse_bot, readable
from plyground_ai.contestant import fault_on_loading
from plyground_ai.errors import BadBot
from plyground_ai.external.limits import Forfeit
from plyground_ai.external.sandbox import why_there_is_no_sandbox
from plyground_games import BadInput, game_named
from plyground_server.competitions.ladders import submissions
from plyground_server.competitions.ladders.archives import (
    Allowance,
    Member,
    copy_out,
    is_archive,
    members_of,
    opener_of,
)
from plyground_server.competitions.ladders.entrants import Entrant, told_apart
from plyground_server.competitions.ladders.folders import bots_among, python_files_in
from plyground_server.competitions.ladders.plan import Plan
from plyground_server.store.ladder_setups import LeftOut, Student


@dataclass(slots=True)
class Field:
    entrants: list[Entrant] = field(default_factory=list)
    baselines: list[str] = field(default_factory=list)
    left_out: dict[str, LeftOut] = field(default_factory=dict)
    students: dict[str, Student] = field(default_factory=dict)
    # A folder's Python files that were not taken for bots.
    passed_over: list[str] = field(default_factory=list)

    @property
    def notes(self) -> dict[str, str]:
        return {each.name: each.note for each in self.entrants if each.note}

    def leave_out(self, name: str, fault: Forfeit) -> None:
        note = self.notes.get(name)
        self.left_out[name] = LeftOut(f"{fault.reason} ({note})" if note else fault.reason, fault.printed)
        self.entrants = [each for each in self.entrants if each.name != name]


def gathered(plan: Plan, base: Path, work: Path, pool: Executor, known: Mapping[str, Student]) -> Field:
    """Read the plan's bots, relative to `base`, and unpack and build its submissions in `work`."""
    limits, found = plan.resource_limits, Field()
    if limits.sandbox and (cause := why_there_is_no_sandbox(plan.python)):
        raise BadInput(
            f"There is no sandbox here: {cause}. With --no-sandbox, bots run with all of your rights."
        )
    reader = _Reader(plan, base, work, found)
    bots = reader.bots()
    baselines = [entrant for text in plan.baseline for entrant in reader.entrants_in(text, None)]
    bots = [entrant for entrant in bots if entrant not in baselines]
    if plan.submissions:
        taken = {entrant.name for entrant in (*bots, *baselines)}
        handed_in = [
            replace(each, name=f"{each.name} (submission)") if each.name in taken else each
            for each in submissions.unpacked(Path(plan.submissions), work / "submissions", plan.entry, known)
        ]
        for each, built in zip(
            handed_in, pool.map(submissions.entrant_for, handed_in, [plan] * len(handed_in)), strict=True
        ):
            found.students[each.name] = each.student
            if isinstance(built, Entrant):
                bots.append(built)
            else:
                found.leave_out(each.name, built)
    found.entrants = told_apart([*bots, *baselines])
    found.baselines = [entrant.name for entrant in found.entrants[len(bots) :]]
    return found


def leave_out_the_unloadable(found: Field, plan: Plan, pool: Executor) -> None:
    """They would only hand out free wins."""
    entrants, game = found.entrants, game_named(plan.game)
    load = partial(fault_on_loading, game=game, resource_limits=plan.resource_limits)
    faults = pool.map(load, [each.spec for each in entrants])
    for entrant, fault in zip(entrants, faults, strict=True):
        if fault and entrant.name in found.baselines:
            raise BadInput(f"The baseline {entrant.name} does not load: {fault}")
        if fault:
            found.leave_out(entrant.name, fault)


@dataclass(frozen=True, slots=True)
class _Reader:
    plan: Plan
    base: Path
    work: Path
    found: Field

    def bots(self) -> list[Entrant]:
        """With the options that are about submissions, and no class, each path is one student's work."""
        plan, bots = self.plan, list[Entrant]()
        is_one_each = not plan.submissions and (plan.entry or plan.provide or plan.programs)
        for text in plan.bots:
            if is_one_each and (path := self.base / Path(text).expanduser()).exists():
                bots.append(self._handed_in(path))
            else:
                bots += self.entrants_in(text, plan.adapter)
        if is_one_each and not any(each.digest for each in bots):
            raise BadInput(
                "An entry, provided files and programs are for --submissions, "
                "or for one submission's folder, archive or file."
            )
        return bots

    def entrants_in(self, text: str, adapter: str | None) -> Iterator[Entrant]:
        """Read a bot's spec, a bot's file or archive, or a folder of files."""
        path = self.base / Path(text).expanduser()
        adapter = adapter and str(Path(adapter).resolve())
        is_spec = text.partition(":")[0].strip() in KINDS
        if not is_spec and path.is_dir():
            yield from self._in_folder(path, adapter)
        elif not is_spec and is_archive(text) and path.is_file():
            yield self._handed_in(path)
        else:
            is_path = not is_spec and (path.with_name(path.name.partition(":")[0]).exists() or ".py" in text)
            spec = _anchored(parse_bot(str(path) if is_path else text), self.base)
            if adapter and spec.file and not spec.adapter and not (is_spec and spec.kind == "kaggle"):
                spec = replace(spec, kind="python", adapter=adapter)
            yield Entrant(spec.label, spec)

    def _in_folder(self, folder: Path, adapter: str | None) -> Iterator[Entrant]:
        files = python_files_in(folder)
        if not (bots := bots_among(files, has_adapter=bool(adapter))):
            raise BadBot(f"The folder {folder} holds no Python file with a bot.")
        for file in files:
            name = readable(file.relative_to(folder).as_posix())
            if file in bots:
                yield Entrant(
                    name, BotSpec("python" if adapter else kind_of(file), adapter, file=str(file.resolve()))
                )
            else:
                self.found.passed_over.append(name)

    def _handed_in(self, path: Path) -> Entrant:
        """One bot's folder, file or archive, such as Kaggle takes."""
        name = readable(path.resolve().name if path.is_dir() else path.name)
        (folder := Path(tempfile.mkdtemp(dir=self.work), "agent")).mkdir()
        if path.is_dir():
            with members_of(path) as members:
                copy_out(members, folder, Allowance())
        else:
            copy_out([Member((name,), 0, False, opener_of(path))], folder, Allowance())
        is_one_file = path.is_file() and not is_archive(name)
        built = submissions.entrant_for(
            submissions.Submission(name, Student(name, ""), folder, is_one_file), self.plan
        )
        if isinstance(built, Forfeit):
            raise BadBot(f"{name}: {built}")
        return built


def _anchored(spec: BotSpec, base: Path) -> BotSpec:
    def absolute(path: str | None) -> str | None:
        return path and str((base / Path(path).expanduser()).resolve())

    words = [str((base / word).resolve()) if (base / word).is_file() else word for word in spec.command_words]
    adapter, file, evaluation, model = map(absolute, (spec.adapter, spec.file, spec.eval, spec.model))
    anchored = replace(spec, adapter=adapter, file=file, eval=evaluation, model=model)
    return anchored.with_command(words) if words else anchored
