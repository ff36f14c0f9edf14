"""`plyground ladder` and `check`, with real workers and a real database."""

import json
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from plyground_ai.search.solver import solver_for
from plyground_clients.cli import run
from plyground_ladders.openings import openings, positions_of_length
from tests.boards import CONNECT_FOUR
from tests.processes import PLYGROUND, has_ended
from tests.wire import eventually, get

STARTER = Path(__file__).parents[2] / "examples" / "starter_bot.py"
LEFTMOST = "def agent(obs):\n    return [cell for cell in range(9) if not obs.board[cell]][0]\n"


@pytest.fixture
def ladder(capsys, tmp_path, monkeypatch):
    """Runs a ladder, and returns its JSON, or None if it is refused, with the notices."""
    monkeypatch.chdir(tmp_path)

    def ladder(*arguments):
        code = run(["ladder", "--workers", "1", *map(str, arguments), "--json"])
        out, err = capsys.readouterr()
        assert code == (0 if out else 2)
        return out and json.loads(out), err

    return ladder


def slots(db):
    query = (
        "SELECT coalesce(one.name, first), coalesce(two.name, second), opening, moves "
        "FROM slots JOIN matches ON match = id LEFT JOIN roster AS one ON one.key = first "
        "LEFT JOIN roster AS two ON two.key = second ORDER BY 1, 2, 3"
    )
    with closing(sqlite3.connect(db)) as connection:
        return connection.execute(query).fetchall()


def test_openings_are_seeded_distinct_and_drawn():
    found = openings(CONNECT_FOUR, 1, 30)
    assert found[:5] == openings(CONNECT_FOUR, 1, 5) != openings(CONNECT_FOUR, 2, 5)
    positions = [CONNECT_FOUR.position(moves) for moves in found]
    assert len({position.cells for position in positions}) == 30
    assert {solver_for(CONNECT_FOUR).score(position) for position in positions} == {0}


def test_the_listed_openings_are_all_the_drawn_ones_and_longer_ones_follow():
    positions = positions_of_length(CONNECT_FOUR, 6)
    drawn = {each.moves for each in positions if solver_for(CONNECT_FOUR).score(each) == 0}
    *listed, longer = openings(CONNECT_FOUR, 5, len(drawn) + 1)
    assert set(listed) == drawn
    assert (len(longer), solver_for(CONNECT_FOUR).score(CONNECT_FOUR.position(longer))) == (8, 0)


async def test_a_killed_ladder_resumes_to_the_same_matches_as_one_worker_plays(ladder, db, tmp_path, server):
    (tmp_path / "slow.py").write_text(f"import time\ntime.sleep(0.02)\n{LEFTMOST}")
    arguments = ["tic-tac-toe", "random", "alphabeta:ply=2", "slow.py", "--pairs", "24"]
    killed = subprocess.Popen([*PLYGROUND, "ladder", *arguments, "--workers", "2"], stdout=subprocess.DEVNULL)
    await eventually(lambda: any("slow.py" in slot for slot in slots(db)))
    family = psutil.Process(killed.pid).children(recursive=True)
    killed.send_signal(signal.SIGKILL)
    killed.wait()
    await eventually(lambda: all(map(has_ended, family)))
    stored = len(slots(db))
    assert 0 < stored < 144

    resumed, notices = ladder(*arguments)
    assert f"144 matches, {144 - stored} to play" in notices
    whole, _ = ladder(*arguments, "--db", tmp_path / "whole.db")
    assert slots(db) == slots(tmp_path / "whole.db")
    assert resumed["crosstable"] == whole["crosstable"]
    assert (resumed["matches"], resumed["standings"][0]["name"]) == (144, "alphabeta:ply=2")
    assert resumed["distinct_matches"] == len({moves for *_, moves in slots(db)})
    assert str(tmp_path) not in str(await get(server.url + "/api/matches"))


def test_a_folder_with_good_broken_added_and_changed_bots(ladder, tmp_path, capsys):
    (tmp_path / "class" / "ann").mkdir(parents=True)
    shutil.copy(STARTER, tmp_path / "class" / "ann" / "bot.py")
    (tmp_path / "class" / "=bob.py").write_text(
        "import helper\ndef act(obs):\n    print('hmm')\n    return 1 / 0"
    )
    (tmp_path / "class" / "helper.py").write_text("def help(): pass")
    (tmp_path / "class" / "cy.py").write_text("import nothing_of_the_kind")
    arguments = ["tic-tac-toe", "class", "--pairs", 2, "--name", "week"]

    first, notices = ladder(*arguments, "--csv", "table.csv", "--plot", "plot.svg")
    assert "cy.py is left out: ModuleNotFoundError" in notices
    assert [(each["name"], each["forfeits"]) for each in first["standings"]] == [
        ("ann/bot.py", 0),
        ("=bob.py", 4),
    ]
    assert (tmp_path / "table.csv").read_text().splitlines()[2].startswith("'=bob.py,")
    assert "ann/bot.py" in (tmp_path / "plot.svg").read_text()
    run(["replay", first["forfeits"][0]["match"]])
    replay = capsys.readouterr().out
    assert "> hmm\n  > Traceback" in replay
    assert "line 4, in act" in replay

    (tmp_path / "class" / "cy.py").write_text(LEFTMOST)
    assert "12 matches, 8 to play" in ladder(*arguments)[1]
    (tmp_path / "class" / "=bob.py").write_text(f"import helper\n{LEFTMOST}")
    assert "has changed for =bob.py" in ladder(*arguments)[1]
    replaced, notices = ladder(*arguments, "--replace", "=bob.py")
    assert ("8 to play" in notices, replaced["matches"], replaced["forfeits"]) == (True, 12, [])
    assert "8 to play" in ladder(*arguments, "--replace", "cy.py")[1]


def test_a_swiss_ladder_from_a_toml_file_as_windows_saves_it(ladder, tmp_path):
    bots = [f"random:name=r{number}" for number in range(4)] + ["perfect"]
    text = 'Game = "tic-tac-toe"\r\nformat = "swiss"\r\nrounds = 3\r\npairs = 9\r\nanchor = "r0"\r\n'
    text += f"bots = {json.dumps(bots)}"
    (tmp_path / "term.toml").write_text(text, "utf-16")
    report, notices = ladder("term.toml")
    assert "plays 8 and not 9" in notices
    assert (report["name"], report["matches"], report["standings"][0]["name"]) == ("term", 96, "perfect")
    assert {sum(cell) for row in report["crosstable"].values() for cell in row.values()} == {16}
    assert [each["elo"] for each in report["standings"] if each["name"] == "r0"] == [0]
    assert "began with seed 0" in ladder("term.toml", "--seed", 5)[1]


async def test_sixty_bots_on_two_workers_keep_processes_and_files_bounded(tmp_path):
    for number in range(60):
        (tmp_path / f"student{number}.py").write_text(LEFTMOST)
    options = ["--format", "swiss", "--rounds", "1", "--pairs", "1", "--workers", "2"]
    ladder = psutil.Popen(
        [*PLYGROUND, "ladder", "tic-tac-toe", tmp_path, *options], stdout=subprocess.DEVNULL
    )
    seen, most_processes, most_files = set(), 0, 0
    while ladder.poll() is None:
        with suppress(psutil.Error):
            family = ladder.children(recursive=True)
            seen.update(family)
            most_processes = max(most_processes, len(family))
            most_files = max(most_files, *(each.num_fds() for each in [ladder, *family]))
        with suppress(psutil.TimeoutExpired):
            ladder.wait(timeout=0.1)
    assert (ladder.returncode, len(seen) > 30) == (0, True)
    assert (most_processes <= 13, most_files < 50) == (True, True)
    await eventually(lambda: all(map(has_ended, seen)))


def test_a_gauntlet_and_a_sequential_test(ladder):
    report, _ = ladder(
        "tic-tac-toe", "perfect", "random", "random:name=two", "--format", "gauntlet", "--pairs", 1
    )
    assert list(report["crosstable"]["random"]) == ["perfect"]
    report, _ = ladder("connect-four", "alphabeta:ply=2", "random", "--sprt", "--pairs", 60)
    assert report["sprt"]["verdict"].startswith("alphabeta:ply=2 is better than random")
    assert report["matches"] == 2 * sum(report["sprt"]["pairs"]) < 120


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tic-tac-toe random random", "Two bots are called random"),
        ("tic-tac-toe random missing.py", "There is no bot file"),
        ("tic-tac-toe random hal", "no bot 'hal'"),
        ("tic-tac-toe random perfect --pairs 0", "pairs"),
        ("chess random perfect", "no game 'chess'"),
        ("missing.toml", "Cannot read"),
    ],
)
def test_a_ladder_that_cannot_be_is_refused_at_the_start(ladder, db, arguments, message):
    assert message in ladder(*arguments.split())[1]
    assert not db.exists()


def test_an_endless_evaluation_forfeits_and_the_ladder_goes_on(ladder, tmp_path):
    (tmp_path / "stuck.py").write_text(
        "def evaluate(position):\n    while len(position.moves) > 3:\n        pass\n    return 0\n"
    )
    report, _ = ladder(
        "tic-tac-toe", "alphabeta:ply=1,eval=stuck.py", "perfect", "--pairs", 1, "--move-time", 0.1
    )
    (forfeits,) = report["forfeits"]
    assert (report["matches"], forfeits["times"], forfeits["fault"]) == (2, 2, "time")
    assert "stuck.py ran for over 2.1 s without returning" in forfeits["reason"]


def test_check_says_what_is_wrong_with_each_bot(tmp_path, capsys):
    shutil.copy(STARTER, tmp_path / "a_sound.py")
    (tmp_path / "b_stubborn.py").write_text("def agent(obs): return 3")
    (tmp_path / "c_typo.py").write_text("def agent(obs) return 3")
    (tmp_path / "d_cheat.py").write_text("__import__('plyground_' + 'ai')\ndef choose(p): return p.legal[0]")
    assert run(["check", str(tmp_path), "--json"]) == 1
    sound, stubborn, typo, cheat = map(json.loads, capsys.readouterr().out.splitlines())
    assert (sound["kind"], sound["fault"], sound["warnings"]) == ("python", None, [])
    assert "Column 4 is full" in stubborn["fault"]
    assert typo["fault"].startswith("on loading: SyntaxError")
    assert (cheat["fault"], cheat["uses_solver"]) == (None, True)
