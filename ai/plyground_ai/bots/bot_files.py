"""The files that a bot consists of: its own, the neighbours that it imports, and those that it names."""

import ast
import shutil
from collections.abc import Iterator
from pathlib import Path

from plyground_ai.bots.python_source import SUFFIXES, imported_modules, parsed
from plyground_ai.bots.spec import BotSpec

_LONGEST_NAME = 200


def files_of(spec: BotSpec) -> list[Path]:
    """A file whose name a bot puts together as it runs is not found."""
    found: dict[Path, None] = {}
    waiting = [Path(name).expanduser().resolve() for name in (spec.file, spec.eval) if name]
    waiting += _command_files(spec.command_words)
    folder = waiting[0].parent if waiting else Path()
    while waiting:
        if (file := waiting.pop(0)) not in found and file.is_file():
            found[file] = None
            if file.suffix in SUFFIXES:
                waiting += [*imports_of(file, folder), *_named_in(file, folder)]
    return list(found)


def imports_of(file: Path, folder: Path) -> Iterator[Path]:
    """Yield the files that a module imports from a bot's folder, or from the package that it is in."""
    packages = _packages_around(file)
    yield from (package / "__init__.py" for package in packages)
    for dots, module in imported_modules(parsed(file)):
        starts = file.parents[dots - 1 : dots] if dots else [folder, *(each.parent for each in packages[-1:])]
        for path in starts:
            for part in module.split("."):
                path /= part[:_LONGEST_NAME]
                yield from filter(Path.is_file, (path.with_name(f"{path.name}.py"), path / "__init__.py"))


def _packages_around(file: Path) -> list[Path]:
    packages: list[Path] = []
    for parent in file.parents:
        if not (parent / "__init__.py").is_file():
            break
        packages.append(parent)
    return packages


def _named_in(file: Path, folder: Path) -> Iterator[Path]:
    """Yield the files that a module's strings name, apart from those that it opens for writing."""
    nodes = list(ast.walk(parsed(file) or ast.Module([], [])))
    written = {text for node in nodes if _writes(node) for text in _texts(node)}
    texts = {text for node in nodes if isinstance(node, ast.Constant) for text in _texts(node)} - written
    for start in dict.fromkeys([folder, file.parent]):
        folders = [start, *(start / text for text in sorted(texts) if (start / text).is_dir())]
        yield from filter(Path.is_file, (each / text for each in folders for text in sorted(texts)))


def _texts(node: ast.AST) -> Iterator[str]:
    for each in ast.walk(node):
        if isinstance(each, ast.Constant) and isinstance(text := each.value, str):
            is_name = len(text) < _LONGEST_NAME // 4 * 3 and text.isascii() and text.isprintable()
            if is_name and text.strip("./") and not text.startswith("/") and ".." not in text:
                yield text


def _writes(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call):
        return False
    name = ast.unparse(node.func).rpartition(".")[2]
    modes = {text.strip("bt+") for text in _texts(node)}
    return name in ("basicConfig", "FileHandler", "write_text") or (
        name == "open" and bool(modes & {"w", "a"})
    )


def _command_files(words: list[str]) -> Iterator[Path]:
    """Yield the program, the files among its arguments, and the classes that Java would load."""
    for word in [shutil.which(words[0]) or words[0], *words[1:]] if words else ():
        path = Path(word[:_LONGEST_NAME]).resolve()
        yield path
        if Path(words[0]).name == "java" and (path.is_dir() or Path(f"{path}.class").is_file()):
            yield from sorted(path.rglob("*.class") if path.is_dir() else path.parent.glob("*.class"))
