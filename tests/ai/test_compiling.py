"""The cache of machine code, seen from fresh processes."""

from tests.processes import plyground

ASK = ("move", "tic-tac-toe", "5", "--bot", "minimax:seed=1")


def test_compiling_is_announced_and_happens_once(tmp_path, monkeypatch):
    monkeypatch.setenv("PLYGROUND_CACHE", str(tmp_path))
    first, second = plyground(*ASK), plyground(*ASK)
    assert first.stderr.startswith("Compiling")
    assert (second.stderr, second.returncode) == ("", 0)
    assert list(tmp_path.rglob("*.nbc")), "The machine code must lie outside the package."


def test_with_nowhere_to_write_it_still_answers(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PLYGROUND_CACHE", str(tmp_path / "file"))
    result = plyground(*ASK)
    assert "not writable" in result.stderr
    assert result.stdout.startswith("5: play")
