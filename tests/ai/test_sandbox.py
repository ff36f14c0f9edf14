"""Each wall of the sandbox, tried by a harmless bot on the test's own files and socket."""

import socket
from contextlib import closing
from dataclasses import replace

import pytest

from plyground_ai.bots.spec import BotSpec
from plyground_ai.contestant import Contestant
from plyground_ai.external.limits import Forfeit, ResourceLimits
from plyground_ai.external.sandbox import why_there_is_no_sandbox
from tests.boards import CONNECT_FOUR

WALLED = ResourceLimits(move_s=20, memory_mib=200, supervised=True, sandbox=True)
BOT = """
import os, socket, subprocess, sys, time
def choose(position):
    try:
        {}
    except (OSError, ImportError, KeyError):
        return 2
    return 1
"""


@pytest.fixture
def can(tmp_path, needed):
    """Says whether a statement works in a submission."""
    needed(not (cause := why_there_is_no_sandbox(None)), f"This needs the sandbox: {cause}.")
    (folder := tmp_path / "own").mkdir()
    (folder / "weights.txt").write_text("1")

    def can(statement, limits=WALLED, folder=folder):
        (file := tmp_path / "own" / "bot.py").write_text(BOT.format(statement))
        with closing(
            Contestant(BotSpec("python", file=str(file), folder=folder and str(folder)), limits)
        ) as bot:
            bot.begin(CONNECT_FOUR)
            return bot.move(CONNECT_FOUR.position()).move == 1

    return can


@pytest.mark.parametrize(
    "statement",
    [
        "import numpy",
        "open('weights.txt').read()",
        "open('/kaggle_simulations/agent/weights.txt').read()",
        "open('notes.txt', 'w').write('x'); open('/tmp/notes.txt', 'w').write('x')",
    ],
)
def test_a_bot_has_its_files_its_interpreter_and_scratch_space(can, tmp_path, statement):
    assert can(statement)
    assert not (tmp_path / "own" / "notes.txt").exists()


def test_what_works_outside_fails_inside(can, tmp_path, monkeypatch):
    (tmp_path / "grades.txt").write_text("A")
    monkeypatch.setenv("COURSE_KEY", "secret")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for statement in [
            f"open({str(tmp_path / 'grades.txt')!r}).read()",
            "open('weights.txt', 'w').write('2')",
            "os.environ['COURSE_KEY']",
            f"socket.create_connection({listener.getsockname()}).close()",
            "from plyground_ai import choose",
            "from bitbully_databases import BitBullyDatabases",
            "open('big', 'wb').write(bytes(70 << 20))",
        ]:
            assert (can(statement, replace(WALLED, sandbox=False)), can(statement)) == (True, False), (
                statement
            )


def test_a_lone_file_sees_what_it_names_but_not_its_neighbours(can, tmp_path):
    (tmp_path / "own" / "rival.py").write_text("")
    assert can("open('weights.txt').read()", folder=None)
    assert not can("open('riv' + 'al.py').read()", folder=None)


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("[subprocess.Popen(['sleep', '60']) for _ in range(40)]; time.sleep(15)", "processes"),
        ("hoard = b'x' * 300_000_000; time.sleep(15)", "memory"),
    ],
)
def test_the_limits_hold_inside(can, statement, fault):
    with pytest.raises(Forfeit) as forfeit:
        can(statement)
    assert forfeit.value.fault == fault
