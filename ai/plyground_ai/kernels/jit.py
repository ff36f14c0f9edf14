"""How kernels are compiled, and where the machine code is kept."""

import hashlib
import logging
import os
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from filelock import FileLock
from numba.core import event
from numba.extending import register_jitable
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])
log = logging.getLogger("plyground.compiler")

# Kernels allocate nothing, so they need no reference counting, and they never divide by zero.
OPTIONS = {"_nrt": False, "error_model": "numpy"}
INLINED = {"forceinline": True, "no_cfunc_wrapper": True, **OPTIONS}


def inline(function: F) -> F:
    """Let kernels call this function at no cost. From Python it stays an ordinary function."""
    return cast(F, register_jitable(**INLINED)(function))


def routine(function: F) -> F:
    """Like `inline`, for a function too large to be worth copying into each caller."""
    return cast(F, register_jitable(**OPTIONS)(function))


def kernel(function: F) -> F:
    """Mark an entry point into compiled code. Call it through `compiled`."""
    folder = _cache()
    users_setting = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder or "")
    try:
        return cast(F, numba.njit(nogil=True, cache=folder is not None, **OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = users_setting


def compiled(function: F, board_class: Any) -> F:
    """Return a kernel's machine code for one class of board, from the cache if it is there.

    A kernel takes a board, then integers, and returns an integer. Stating that signature is what
    lets a recursive kernel be cached. Any kernel that it calls must be compiled with this first.
    """
    return cast(F, _compile(function, board_class))


@cache
def _compile(dispatcher: Any, board_class: Any) -> Any:
    integers = (numba.int64,) * (dispatcher.py_func.__code__.co_argcount - 1)
    signature = numba.int64(numba.typeof(board_class._make([0] * len(board_class._fields))), *integers)
    with one_compiler_at_a_time(), event.install_listener("numba:compile", _NOTICE):
        dispatcher.disable_compile(False)
        entry_point = dispatcher.compile(signature)
        # Otherwise a kernel that calls this one with a constant would compile a copy for that constant.
        dispatcher.disable_compile()
        return entry_point


def cache_folder() -> Path:
    return Path(os.environ.get("PLYGROUND_CACHE") or user_cache_path("plyground", appauthor=False))


@cache
def _cache() -> Path | None:
    """Return a writable folder for machine code, or None to compile on every run.

    Numba notices an edit to a kernel's own file but not to its callees in other files, so the
    folder is named after all of the source. It lies outside the package, which may be read-only.
    """
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    folder = cache_folder() / f"kernels-{digest[:16]}"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        return folder
    return None


@cache
def one_compiler_at_a_time() -> AbstractContextManager[object]:
    """Make workers that start together wait for the first one's result instead of repeating it."""
    folder = _cache()
    return FileLock(folder / "compiling.lock") if folder else nullcontext()


class _Notice(event.Listener):  # type: ignore[misc]
    """Says, once, why the program is about to pause."""

    given = False

    def on_start(self, _: object) -> None:
        if self.given:
            return
        self.given = True
        if _cache():
            log.warning("Compiling the search. This takes some seconds, the first time only.")
        else:
            log.warning("Compiling the search, as on every run while %s is not writable.", cache_folder())

    def on_end(self, _: object) -> None:
        """Numba requires a listener to define this too."""


_NOTICE = _Notice()
