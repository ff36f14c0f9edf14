"""Create .venv and install Plyground into it, unless that is done: `python scripts/install.py [dev]`.

Any Python must get far enough to be told that it is too old, so this file avoids newer syntax.
"""

import hashlib
import os
import platform
import subprocess
import sys

OLDEST, NEWEST, NEWEST_ON_INTEL_MACS = (3, 11), (3, 15), (3, 13)
OLDEST_SQLITE = (3, 35)
# Those for which Numba has wheels.
PROCESSORS = ("x86_64", "amd64", "aarch64", "arm64")
ROOT = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
VENV = os.path.join(ROOT, ".venv")
PYTHON = (
    os.path.join(VENV, "Scripts", "python.exe") if os.name == "nt" else os.path.join(VENV, "bin", "python")
)


def require_fit_python():
    import sqlite3

    processor = platform.machine().lower()
    if processor not in PROCESSORS or sys.maxsize < 2**32:
        sys.exit(
            "Plyground needs a 64-bit Python on an x86 or Arm processor, but %s is %d-bit, on %s."
            % (sys.executable, sys.maxsize.bit_length() + 1, processor)
        )
    newest = NEWEST_ON_INTEL_MACS if (sys.platform, processor) == ("darwin", "x86_64") else NEWEST
    if not OLDEST <= sys.version_info[:2] <= newest:
        sys.exit(
            "Plyground needs Python 3.11 to 3.%d, but %s is Python %d.%d. "
            "Name another one, as in: make run PYTHON=python3.12"
            % ((newest[1], sys.executable) + sys.version_info[:2])
        )
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        sys.exit(
            "Plyground needs SQLite 3.35 or newer, but %s has %s. "
            "Use a Python that brings its own, such as conda-forge's or uv's."
            % (sys.executable, sqlite3.sqlite_version)
        )


def create_environment():
    require_fit_python()
    version = "%d.%d" % sys.version_info[:2]
    try:
        import ensurepip  # noqa: F401
        import venv
    except ImportError:
        sys.exit(
            "%s lacks the venv module. On Debian or Ubuntu: sudo apt install python%s-venv"
            % (sys.executable, version)
        )
    venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")


def fingerprint():
    """Return what an installation depends on. The path counts, as a venv cannot be moved."""
    digest = hashlib.sha256(repr(ROOT).encode("utf-8"))
    for name in ("pyproject.toml", "constraints.txt"):
        with open(os.path.join(ROOT, name), "rb") as file:
            digest.update(file.read())
    return digest.hexdigest()[:16]


def main(extra):
    stamp = os.path.join(VENV, "installed-%s-%s" % (extra or "base", fingerprint()))
    if os.path.exists(stamp) and os.path.exists(PYTHON):
        return
    if not os.path.exists(PYTHON) or subprocess.call([PYTHON, "-c", "import pip"]):
        create_environment()
    sys.stderr.write("Installing %s into .venv ...\n" % ("the test tools" if extra else "Plyground"))
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    target = ".[%s]" % extra if extra else "."
    if subprocess.call(pip + ["--constraint", "constraints.txt", "--editable", target], cwd=ROOT):
        sys.exit("The installation failed. pip says why, above.")
    open(stamp, "w").close()


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "")
