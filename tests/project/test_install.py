import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "install.py"


@pytest.mark.parametrize(
    ("pretence", "message"),
    [
        ("sys.version_info = (3, 9, 0)", "needs Python 3.11 to 3.15, but"),
        ("sys.version_info = (3, 16, 0)", "needs Python 3.11 to 3.15, but"),
        ("import sqlite3; sqlite3.sqlite_version_info = (3, 34, 1)", "needs SQLite 3.35 or newer"),
        ("import platform; platform.machine = lambda: 'armv7l'", "on armv7l"),
        ("sys.modules['ensurepip'] = None", "lacks the venv module"),
    ],
)
def test_an_unfit_python_is_named_and_nothing_is_made(tmp_path, pretence, message):
    (tmp_path / "scripts").mkdir()
    script = shutil.copy(SCRIPT, tmp_path / "scripts")
    for name in ("pyproject.toml", "constraints.txt"):
        (tmp_path / name).touch()
    source = f"import runpy, sys; {pretence}; runpy.run_path({script!r}, run_name='__main__')"
    result = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert message in result.stderr
    assert result.stderr.count("\n") == 1
    assert sys.executable in result.stderr
    assert not (tmp_path / ".venv").exists()
