"""A Jupyter notebook as a module: only the statements that its bot needs, and so none of its experiments."""

import ast
import json
import re
import symtable
from collections.abc import Collection, Iterator
from pathlib import Path

from plyground_ai.errors import BadBot

_MAGIC = re.compile(r"^([ \t]*)(?:\w+ *= *)?[%!](?![ =]).*|^([ \t]*)[\w.]+\?+$", re.MULTILINE)
_DEFINITION = re.compile(r"^(?:def|class) ", re.MULTILINE)
_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_CHANGING = {
    "append",
    "extend",
    "insert",
    "add",
    "update",
    "setdefault",
    "sort",
    "eval",
    "to",
    "fit",
    "train",
}


def statements_in(file: Path) -> list[ast.stmt]:
    """Return the statements of all code cells. A faulty cell matters only if it defines something."""
    try:
        cells = [cell for cell in json.loads(file.read_bytes())["cells"] if cell["cell_type"] == "code"]
        sources = ["".join(cell["source"]) for cell in cells]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise BadBot(f"{file.name} is not a Jupyter notebook, or is damaged.") from None
    statements: list[ast.stmt] = []
    for number, source in enumerate(sources, start=1):
        try:
            statements += _cell(source)
        except (SyntaxError, ValueError) as error:
            if _DEFINITION.search(source):
                raise BadBot(f"{file.name}, code cell {number}: SyntaxError: {error}") from None
    return statements


def source_for(statements: list[ast.stmt], wanted: Collection[str]) -> str:
    """Return the statements that these names depend on. If none is defined, all definitions are wanted."""
    sets = [set(_names_set(each)) for each in statements]
    defined = {each.name for each in statements if isinstance(each, _DEFINITIONS)}
    needed = (defined.intersection(wanted) or set[str]().union(*sets).intersection(wanted) or defined) | {"*"}
    kept: set[int] = set()
    while new := [index for index, names in enumerate(sets) if index not in kept and names & needed]:
        kept.update(new)
        needed.update(name for index in new for name in _names_used(statements[index]))
    return "".join(f"{ast.unparse(statements[index])}\n" for index in sorted(kept))


def _cell(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except SyntaxError:
        return ast.parse(_MAGIC.sub(r"\1\2pass", source)).body


def _names_set(node: ast.AST) -> Iterator[str]:
    """Yield the global names that a statement defines, or whose values it changes."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield node.name
        case ast.alias():
            yield node.asname or node.name.partition(".")[0]
        case ast.ImportFrom(module="__future__"):
            yield "*"
        case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
            yield _base(node)
        case ast.Expr(ast.Call(ast.Attribute(owner, method))) if method in _CHANGING or "load" in method:
            yield _base(owner)
        case ast.comprehension() | ast.Lambda():
            return
        case ast.If(test) if "__main__" in ast.unparse(test):
            return
        case _:
            for child in ast.iter_child_nodes(node):
                if not (isinstance(node, ast.For) and child is node.target):
                    yield from _names_set(child)


def _base(node: ast.AST) -> str:
    return re.split(r"\W", ast.unparse(node))[0]


def _names_used(statement: ast.stmt) -> Iterator[str]:
    try:
        scopes = [symtable.symtable(ast.unparse(statement), "cell", "exec")]
    except SyntaxError:  # Running it will say so.
        return
    while scopes:
        scopes += (scope := scopes.pop()).get_children()
        yield from (
            each.get_name() for each in scope.get_symbols() if each.is_referenced() and each.is_global()
        )
