"""Option groups: related options declared once in a dataclass, which a command takes as one argument."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Annotated, Any

from typer import Option


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let Typer see each field of a dataclass parameter as an option of its own."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: each.annotation for name, each in own.items() if is_dataclass(each.annotation)
    }
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(command)
    def run(**given: object) -> None:
        for name, group in groups.items():
            given[name] = group(**{field: given.pop(field) for field in fields[name]})
        command(**given)

    flat = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY, annotation=_as_option(parameter.annotation))
        for name, each in own.items()
        for parameter in (fields[name].values() if name in groups else [each])
    ]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    run.__dict__["__signature__"] = inspect.Signature(flat)
    return run


def _as_option(annotation: Any) -> Any:
    """Turn a server limit into an option. The server does not import Typer, so it annotates with text."""
    if isinstance(counted := getattr(annotation, "__metadata__", [None])[0], str):
        return Annotated[int, Option(min=1, max=10**9, metavar="N", help=f"The most {counted}.")]
    return annotation
