"""From a platform's archive to one entrant for each student, or the reason why there is none."""

import hashlib
import re
import shlex
import shutil
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from plyground_ai.bots.bot_files import imports_of
from plyground_ai.bots.python_source import SUFFIXES, entry_point, imported_modules, kind_of, parsed
from plyground_ai.bots.spec import BotSpec
from plyground_ai.external.child_process import Child
from plyground_ai.external.limits import Forfeit, ResourceLimits
from plyground_ai.external.sandbox import Sandbox
from plyground_games import BadInput
from plyground_server.competitions.ladders.archives import Allowance, Member, copy_out, is_archive, members_of
from plyground_server.competitions.ladders.entrants import MAX_ENTRANTS, Entrant, hash_of
from plyground_server.competitions.ladders.folders import bots_among, python_files_in
from plyground_server.competitions.ladders.plan import Plan, Program
from plyground_server.store.ladder_setups import Student

BUILD_S = 120
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_CANVAS = re.compile(
    r"(?P<name>[^_\s]+)_(?P<late>LATE_|late_)?(?P<id>\d+)_(?:(?P<upload>\d+)_|(?=(?:text|link)\.html))(?P<file>.+)"
)
# Canvas numbers a file that is handed in again, and a browser one that is saved again.
_AGAIN = re.compile(r"(?:[ _+]?\(\d{1,2}\)|-\d{1,2}){1,2}(?=(\.tar)?\.\w+$)")
_UNREAD = (".rar", ".7z")
_SHOWN_FILES, _LONGEST_NAME = 8, 100


@dataclass(frozen=True, slots=True)
class Submission:
    """`is_one_file` means that the file's name is the student's, and so need not be the entry's.

    `repeated` has each file that was uploaded more than once, with the upload that is kept: the last.
    """

    name: str
    student: Student
    folder: Path
    is_one_file: bool
    fault: str | None = None
    repeated: tuple[tuple[str, str], ...] = ()
    is_late: bool = False


def unpacked(
    source: Path, work: Path, entry: str | None, known: Mapping[str, Student]
) -> Iterator[Submission]:
    """Copy each student's files into a folder of their own, under `work`. Those `known` keep their names."""
    with members_of(source) as members:
        groups: dict[tuple[Student, str], list[Member]] = {}
        for member in _without_wrapper(members, entry):
            groups.setdefault(_owner(member.parts)[:2], []).append(member)
        if not 0 < len(groups) <= MAX_ENTRANTS:
            raise BadInput(f"{source} has {len(groups)} submissions. A ladder takes 1 to {MAX_ENTRANTS:,}.")
        names = {student.id: name for name, student in known.items() if student.id}
        namesakes = Counter(student.name for student, _ in groups if student.id not in names)
        namesakes.update(student.name for student in known.values() if student.id)
        for number, ((student, key), uploads) in enumerate(groups.items()):
            uploads.sort(key=_upload_number)
            files = [each._replace(parts=_owner(each.parts)[2]) for each in uploads]
            name = student.name if namesakes[student.name] == 1 else f"{student.name} ({student.id or key})"
            name = names.get(student.id, name)
            (folder := work / str(number) / "agent").mkdir(parents=True)
            is_one_file = files[0].parts == (key,) and not is_archive(key)
            repeated = _repeated(uploads)
            is_late = any((named := _CANVAS.fullmatch(each.parts[0])) and named["late"] for each in uploads)
            own = known[name] if student.id in names else student
            submission = Submission(name, own, folder, is_one_file, repeated=repeated, is_late=is_late)
            try:
                copy_out(files, folder, Allowance())
            except BadInput as error:
                submission = replace(submission, fault=str(error))
            yield submission


def entrant_for(submission: Submission, plan: Plan) -> Entrant | Forfeit:
    """Find the bot among a student's files, and build it if it is a program. This runs in a worker."""
    try:
        if submission.fault:
            raise BadInput(submission.fault)
        file, program = _entry_in(submission, plan)
        folder, note = _root_of(submission.folder, file, program), _note_on(submission, file)
        for provided in map(Path, plan.provide):
            _provide(provided, folder)
        digest = hash_of(sorted(each for each in folder.rglob("*") if each.is_file())) + _settings_hash(
            program
        )
        if program is None:
            kind = "python" if plan.adapter else kind_of(file)
            adapter = plan.adapter and str(Path(plan.adapter).resolve())
            return Entrant(
                submission.name, BotSpec(kind, adapter, file=str(file), folder=str(folder)), digest, note
            )
        if program.build:
            _build(program.build, folder, plan.resource_limits)
        return Entrant(
            submission.name,
            BotSpec("ugi", command=program.run, moves=program.moves, folder=str(folder)),
            digest,
            note,
        )
    except Forfeit as forfeit:
        return Forfeit(forfeit.fault, f"its build failed: {forfeit}", forfeit.printed)
    except (BadInput, OSError) as error:
        return Forfeit("crash", str(error))


def _without_wrapper(members: list[Member], entry: str | None) -> list[Member]:
    """Zipping a folder of submissions puts that folder around them."""
    while len({each.parts[0] for each in members}) == 1 and all(len(each.parts) > 1 for each in members):
        inside = {each.parts[1] for each in members}
        is_student = _MOODLE.fullmatch(members[0].parts[0]) or inside & {entry, "main.py"}
        if is_student or (len(inside) == 1 and len(members[0].parts) == 2):
            break
        members = [each._replace(parts=each.parts[1:]) for each in members]
    return members


def _owner(parts: tuple[str, ...]) -> tuple[Student, str, tuple[str, ...]]:
    """Return whose a file is, what tells them from a namesake who has no id, and its path as they gave it."""
    top, *rest = parts
    if named := _MOODLE.fullmatch(top) or (not rest and _CANVAS.fullmatch(top)):
        file = _AGAIN.sub("", named["file"]) if named.re is _CANVAS else named["file"]
        return Student(named["name"][:_LONGEST_NAME], named["id"]), "", tuple(rest) or (file or top,)
    name = top if rest else re.sub(r"(\.tar)?\.\w+$", "", top)
    return Student(name[:_LONGEST_NAME], ""), top, tuple(rest) or (top,)


def _upload_number(member: Member) -> int:
    """Canvas counts uploads, so a later one has a higher number."""
    named = _CANVAS.fullmatch(member.parts[0])
    return int(named["upload"] or 0) if named else 0


def _repeated(uploads: Sequence[Member]) -> tuple[tuple[str, str], ...]:
    copies = defaultdict[str, list[str]](list)
    for each in uploads:
        copies["/".join(_owner(each.parts)[2])].append("/".join(each.parts))
    return tuple((file, given[-1]) for file, given in copies.items() if len(given) > 1)[:_SHOWN_FILES]


def _note_on(submission: Submission, entry: Path) -> str:
    """Say what was chosen, if another of the student's files could have been their bot."""
    used = {entry, *imports_of(entry, entry.parent)} if entry.suffix in SUFFIXES else {entry}
    folder, suffixes = submission.folder, (entry.suffix, *SUFFIXES)

    def is_rival(file: Path) -> bool:
        if is_archive(file.name):
            with suppress(BadInput), members_of(file) as members:
                return any(each.parts[-1].endswith(suffixes) for each in members)
        is_namesake = file.stem.casefold().startswith(entry.stem.casefold()) and file.suffix in suffixes
        return file not in used and (is_namesake or file.suffix in _UNREAD)

    notes = [f"Of the uploads of {name}, the last is used: {last}." for name, last in submission.repeated]
    if rivals := [file for file in sorted(folder.rglob("*")) if file.is_file() and is_rival(file)]:
        notes.append(f"The bot is taken from {_listed([entry], folder)}, and not {_listed(rivals, folder)}.")
    return " ".join(notes + ["Canvas marks it as late."] * submission.is_late)


def _entry_in(submission: Submission, plan: Plan) -> tuple[Path, Program | None]:
    """Archives are opened only if the bot is not found without, since weights can be zip files too."""
    folder, allowance = submission.folder, Allowance()
    if found := _found(submission, plan):
        return found
    sources = defaultdict[Path, list[Path]](list)
    for archive in [file for file in sorted(folder.rglob("*")) if file.is_file() and is_archive(file.name)]:
        with members_of(archive) as members:
            moved = archive.rename(folder.parent / "archive")
            copy_out(members, archive.parent, allowance)
        moved.unlink()
        for parts in {each.parts for each in members}:
            sources[archive.parent.joinpath(*parts)].append(archive.joinpath(*parts))
    if found := _found(submission, plan):
        _only(sources[found[0]], folder)
        return found
    wanted = " or ".join([plan.entry or "Python file with a bot", *(each.entry for each in plan.programs)])
    files = [file for file in sorted(folder.rglob("*")) if file.is_file()]
    unread = " Only zip and tar archives are opened, and none inside those."
    has_archive = any(is_archive(file.name) or file.suffix in _UNREAD for file in files)
    raise BadInput(f"it has no {wanted}, but {_listed(files, folder) or 'no files'}.{unread * has_archive}")


def _found(submission: Submission, plan: Plan) -> tuple[Path, Program | None] | None:
    folder = submission.folder
    scripts = python_files_in(folder)
    if plan.entry:
        for name in (plan.entry, str(Path(plan.entry).with_suffix(".ipynb"))):
            if file := _only(_named(folder, name), folder):
                return file, None
    for program in plan.programs:
        if file := _only(_named(folder, program.entry), folder):
            return file, program
    copies = [
        each for each in scripts if _AGAIN.sub("", each.name).casefold() == (plan.entry or "").casefold()
    ]
    if file := _only(copies, folder):
        return file, None
    if submission.is_one_file or plan.entry:
        return (scripts[0], None) if submission.is_one_file and scripts else None
    if file := _only([each for each in _named(folder, "main.py") if entry_point(parsed(each))], folder):
        return file, None
    bots = bots_among(scripts, has_adapter=bool(plan.adapter))
    bots = [each for each in bots if entry_point(parsed(each))] or bots
    if len(bots) > 1:
        raise BadInput(f"its bot could be any of {_listed(bots, folder)}. Say which with --entry.")
    return (bots[0], None) if bots else None


def _named(folder: Path, name: str) -> list[Path]:
    """Return the files whose path ends so, in any letter case, that lie least deep."""
    parts = Path(name.casefold()).parts
    files = [each for each in folder.rglob("*") if Path(str(each).casefold()).parts[-len(parts) :] == parts]
    depth = min((len(file.parts) for file in files), default=0)
    return sorted(file for file in files if len(file.parts) == depth and file.is_file())


def _only(files: list[Path], folder: Path) -> Path | None:
    if len(files) > 1:
        raise BadInput(f"it has several entries: {_listed(files, folder)}.")
    return files[0] if files else None


def _listed(files: Sequence[Path], folder: Path) -> str:
    shown = [file.relative_to(folder).as_posix() for file in files[:_SHOWN_FILES]]
    return ", ".join(shown) + (f" and {len(files) - len(shown)} more" if len(files) > len(shown) else "")


def _root_of(folder: Path, file: Path, program: Program | None) -> Path:
    """Go down through folders that only wrap the rest. A program is built where its entry's path begins."""
    if program:
        return file.parents[len(Path(program.entry).parts) - 1]
    while len(inside := list(folder.iterdir())) == 1 and inside[0].is_dir():
        if (inside[0] / "__init__.py").exists() or _imports_by_folder(file, inside[0].name):
            break
        folder = inside[0]
    return folder


def _imports_by_folder(file: Path, name: str) -> bool:
    return any(module.partition(".")[0] == name for _, module in imported_modules(parsed(file)))


def _provide(path: Path, folder: Path) -> None:
    """The course's copy replaces the student's."""
    if path.is_dir():
        shutil.copytree(
            path,
            folder / path.resolve().name,
            dirs_exist_ok=True,
            ignore=shutil.ignore_patterns("__pycache__"),
        )
    else:
        shutil.copy(path, folder)


def _settings_hash(program: Program | None) -> str:
    return hashlib.sha256(repr(program).encode()).hexdigest()[:8] if program else ""


def _build(command: str, folder: Path, limits: ResourceLimits) -> None:
    words = ["sh", "-c", f"sh -c {shlex.quote(command)} >&2 </dev/null; echo $?"]
    sandbox = Sandbox(folder, python=limits.python, writable=True)
    child = Child(sandbox.command(words), limits) if limits.sandbox else Child(words, limits, folder)
    try:
        if (code := child.hear(time.perf_counter() + BUILD_S)) != "0":
            raise child.forfeit("crash", f"exit code {code[:10]}")
    finally:
        child.end()
