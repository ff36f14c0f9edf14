"""The sandbox: a bubblewrap command line that shows a program its own files, and the system's programs."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from plyground_ai.bots.bot_files import files_of
from plyground_ai.bots.spec import BotSpec
from plyground_ai.external.child_process import ONE_THREAD
from plyground_games import BadInput

# Where a bot's files appear. Kaggle's archives count on this.
HOME = Path("/kaggle_simulations/agent")
SCRATCH_BYTES, _LARGEST_FILE_BYTES, _MOST_THREADS = 64 << 20, 256 << 20, 512
_MOST_MOUNTS = 100
# Only these parts of /usr, or of an interpreter's prefix, which may well hold someone's own files too.
_PARTS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share", "pyvenv.cfg")
_SETTINGS = ("alternatives", "ld.so.cache", "localtime", "java*", "python3*", "mono")
_HIDDEN_PACKAGES = ("plyground_ai", "plyground_server", "plyground_clients", "bitbully*")
_DESCRIBE = (
    "import json, sys; print(json.dumps([sys.version_info[:2], [sys.prefix, sys.base_prefix], sys.path]))"
)


@dataclass(frozen=True, slots=True)
class Sandbox:
    """`shown` lie in `folder`, and appear in HOME. `extras` are other files, by where they appear."""

    folder: Path
    shown: Sequence[Path] = ()
    extras: Mapping[str, Path] = field(default_factory=dict)
    python: str | None = None
    writable: bool = False

    @classmethod
    def of(cls, spec: BotSpec, python: str | None, extras: Mapping[str, Path] | None = None) -> "Sandbox":
        """A submission sees all of its folder.

        A lone file may lie among others', so it sees what it names.
        """
        if spec.folder:
            return cls(Path(spec.folder), sorted(Path(spec.folder).iterdir()), extras or {}, python)
        system = [Path(each) for each in _system_folders(python)]
        own = [file for file in files_of(spec) if not any(map(file.is_relative_to, system))]
        folder = Path(os.path.commonpath([file.parent for file in own])) if own else HOME
        if (folder / "__init__.py") in own:
            folder = folder.parent
        return cls(folder, own, extras or {}, python)

    def inside(self, word: str) -> str:
        """Return the path that one of the bot's files has in here. Any other word stays as it is."""
        path = Path(word)
        is_own = path == self.folder or any(path.is_relative_to(each) for each in self.shown)
        return str(HOME / path.relative_to(self.folder)) if is_own else word

    def command(self, words: Sequence[str], cwd: Path | None = None) -> list[str]:
        scratch = "--size", str(SCRATCH_BYTES), "--tmpfs"
        settings = ONE_THREAD | {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": "/tmp", "LANG": "C.UTF-8"}
        return [
            # Without our environment, which the sandbox's first process would otherwise show in /proc.
            *("env", "-i", shutil.which("bwrap") or "bwrap"),
            *("--unshare-all", "--die-with-parent", "--cap-drop", "ALL"),
            *(word for setting in settings.items() for word in ("--setenv", *setting)),
            *("--proc", "/proc", "--dev", "/dev", *scratch, "/dev/shm", *scratch, "/tmp"),
            *_system(self.python),
            *(*scratch, str(HOME), *self._own_files()),
            *(word for inside, file in self.extras.items() for word in ("--ro-bind", str(file), inside)),
            *("--remount-ro", "/dev", "--remount-ro", "/"),
            *("--chdir", str(HOME / (cwd or self.folder).relative_to(self.folder))),
            *("prlimit", f"--nproc={_MOST_THREADS}", f"--fsize={_LARGEST_FILE_BYTES}", "--core=0"),
            *map(self.inside, words),
        ]

    def _own_files(self) -> Iterator[str]:
        """One by one, so that a bot can write new files beside them, into scratch space."""
        is_whole = len(self.shown) > _MOST_MOUNTS and set(self.shown) == set(self.folder.iterdir())
        if self.writable or is_whole:
            yield from ("--bind" if self.writable else "--ro-bind", str(self.folder), str(HOME))
            return
        for file in self.shown:
            if not file.is_symlink():
                yield from ("--ro-bind", str(file), self.inside(str(file)))


def why_there_is_no_sandbox(python: str | None) -> str | None:
    if sys.platform != "linux":
        return "it needs Linux"
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed (on Debian or Ubuntu: sudo apt install bubblewrap)"
    command = Sandbox(HOME, python=python).command([python or sys.executable, "-c", ""])
    tried = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if not tried.returncode:
        return None
    said = " ".join(tried.stderr.split())[:300]
    cause = " Docker, AppArmor and systemd can each forbid the user namespaces that it needs"
    return f"bubblewrap fails: {said}.{cause if 'namespace' in said or 'ermi' in said else ''}".rstrip(".")


@cache
def interpreter(python: str | None) -> tuple[list[str], list[str]]:
    """Return an interpreter's prefixes and its import path, or raise BadInput."""
    try:
        said = subprocess.run(
            [python or sys.executable, "-I", "-c", _DESCRIBE], capture_output=True, timeout=30, check=True
        )
        version, prefixes, path = json.loads(said.stdout)
    except (OSError, ValueError, subprocess.SubprocessError):
        raise BadInput(f"{python} is no Python interpreter that can be run.") from None
    if version < [3, 10]:
        raise BadInput(f"Bots need Python 3.10 or newer, and {python} is {version[0]}.{version[1]}.")
    return prefixes, path


def _system_folders(python: str | None) -> list[str]:
    prefixes = dict.fromkeys(["/", "/usr", "/usr/local", *interpreter(python)[0]])
    parts = [Path(prefix, part) for prefix in prefixes for part in _PARTS]
    parts += [each for pattern in _SETTINGS for each in Path("/etc").glob(pattern)]
    return [str(part) for part in parts if part.exists()]


@cache
def _system(python: str | None) -> list[str]:
    folders = _system_folders(python)
    words = [word for folder in folders for word in ("--ro-bind", folder, folder)]
    # An interpreter is often reached by links, through folders that are not shown.
    link = Path(python or sys.executable)
    while link.is_symlink():
        if not any(map(link.is_relative_to, folders)):
            words += ["--symlink", str(link.resolve()), str(link)]
        link = link.parent / link.readlink()
    # A folder that is a link, such as lib64, shows the same packages a second time.
    places = {Path(each).resolve() for each in (*interpreter(python)[1], *sys.path) if each}
    for package in (each for place in places for name in _HIDDEN_PACKAGES for each in place.glob(name)):
        for folder, real in ((Path(each), Path(each).resolve()) for each in folders):
            if package.is_dir() and package.is_relative_to(real):
                hidden = str(folder / package.relative_to(real))
                words += ["--tmpfs", hidden, "--remount-ro", hidden]
    return words
