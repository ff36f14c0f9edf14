"""Who plays in a ladder: a bot, the name that it goes by, and a hash of its settings and files."""

import ast
import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from plyground_ai.bots.built_in import ENGINE_VERSION
from plyground_ai.bots.spec import KINDS, BotSpec, parse_bot
from plyground_ai.errors import BadBot
from plyground_games.errors import sanitize
from plyground_server.match.model import Bot

MAX_ENTRANTS = 1000
MAX_SOURCE_BYTES = 32 * 1024 * 1024


@dataclass(frozen=True)
class Entrant:
    name: str
    spec: BotSpec

    @cached_property
    def as_player(self) -> Bot:
        return Bot(self.spec.public, self.name, ENGINE_VERSION)

    @property
    def fingerprint(self) -> str:
        """A hash of the settings and of the files' contents, but not of where the files lie."""
        digest = hashlib.sha256(replace(self.spec, name=None).public.encode())
        if not self.spec.is_outside:
            digest.update(f"engine {ENGINE_VERSION}".encode())
        for word in (self.spec.file, self.spec.eval, self.spec.model, *self.spec.command_words):
            digest.update(_file_hash(word) if word and Path(word).is_file() else json.dumps(word).encode())
        return digest.hexdigest()


def entrants_from(texts: Iterable[str], base: Path) -> list[Entrant]:
    """Read bot specs, bot files and folders of them. Paths are relative to `base`."""
    entrants = [entrant for text in texts for entrant in _entrants_in(text, base)]
    if len(entrants) > MAX_ENTRANTS:
        raise BadBot(f"A ladder has at most {MAX_ENTRANTS} bots, and this has {len(entrants)}.")
    for name, count in Counter(entrant.name for entrant in entrants).items():
        if count > 1:
            raise BadBot(f"Two bots are called {name}. Give one of them a name=LABEL.")
    return entrants


def imports_engine(spec: BotSpec) -> bool:
    """Return whether a bot's source imports our own bots and solver, even in a branch that seldom runs."""
    tree = _parsed(Path(spec.file)) if spec.file else None
    modules: list[str] = []
    for node in ast.walk(tree) if tree else ():
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules.append(node.module or "")
    return any(module.partition(".")[0] == "plyground_ai" for module in modules)


def _entrants_in(text: str, base: Path) -> Iterator[Entrant]:
    if text.partition(":")[0].strip() in KINDS:
        spec = parse_bot(text)
        yield Entrant(spec.label, _anchored(spec, base))
        return
    path = base / Path(text).expanduser()
    if path.is_dir():
        files = [file for file in sorted(path.rglob("*.py")) if _is_bot(file, path)]
        if not files:
            raise BadBot(f"The folder {text} holds no Python file with a bot.")
        yield from (Entrant(sanitize(file.relative_to(path).as_posix()), _detected(file)) for file in files)
    elif path.suffix == ".py":
        yield Entrant(sanitize(path.name), _detected(path))
    else:
        parse_bot(text)  # Says which kinds there are.


def _anchored(spec: BotSpec, base: Path) -> BotSpec:
    def absolute(path: str | None) -> str | None:
        return path and str((base / Path(path).expanduser()).resolve())

    words = [str((base / word).resolve()) if (base / word).is_file() else word for word in spec.command_words]
    anchored = replace(spec, file=absolute(spec.file), eval=absolute(spec.eval), model=absolute(spec.model))
    return anchored.with_command(words) if words else anchored


def _is_bot(file: Path, folder: Path) -> bool:
    """Pass over hidden files, and modules that a neighbour imports and that have no entry point."""
    if any(part.startswith((".", "_")) for part in file.relative_to(folder).parts):
        return False
    if {"agent", "choose"} & {function.name for function in _functions(file)}:
        return True
    mentions = (f"import {file.stem}".encode(), f"from {file.stem} ".encode())
    neighbours = (each for each in file.parent.glob("*.py") if each != file and each.is_file())
    return not any(mention in _source(each) for each in neighbours for mention in mentions)


def _detected(file: Path) -> BotSpec:
    """A file is Kaggle's unless it defines `choose`, or its last function takes a `position`."""
    functions = _functions(file)
    names = {function.name for function in functions}
    first_parameter = [argument.arg for function in functions[-1:] for argument in function.args.args[:1]]
    ours = "agent" not in names and ("choose" in names or first_parameter == ["position"])
    return BotSpec("python" if ours else "kaggle", file=str(file.resolve()))


def _functions(file: Path) -> list[ast.FunctionDef]:
    tree = _parsed(file)
    return [node for node in (tree.body if tree else ()) if isinstance(node, ast.FunctionDef)]


def _parsed(file: Path) -> ast.Module | None:
    """Return None for a file with a fault, which running it will name."""
    try:
        return ast.parse(_source(file))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _source(file: Path) -> bytes:
    try:
        return file.read_bytes() if file.stat().st_size <= MAX_SOURCE_BYTES else b""
    except OSError:
        return b""


def _file_hash(path: str) -> bytes:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
