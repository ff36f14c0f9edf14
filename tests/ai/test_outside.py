"""Other people's bots, in real processes."""

import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from plyground_ai.bots.python_source import choice_of_agent
from plyground_ai.bots.spec import BotSpec, parse_bot
from plyground_ai.contestant import Contestant, try_loading
from plyground_ai.errors import BadBot
from plyground_ai.external.limits import Forfeit, ResourceLimits
from plyground_games import game_named
from tests.boards import CONNECT_FOUR, TIC_TAC_TOE
from tests.processes import has_ended
from tests.wire import eventually

QUICK = ResourceLimits(move_s=20, bank_s=0, memory_mib=150, output_bytes=100_000)
FULL_CENTRE = CONNECT_FOUR.position([4] * 6)
ENGINE = """
import sys
for line in sys.stdin:
    word = line.split()[0]
    if word == "position":
        print(line.strip(), file=sys.stderr)
    replies = {"ugi": "id name X\\nugiok", "isready": "readyok"}
    replies["go"] = "info score cp -12\\nbestmove " + sys.argv[1]
    print(replies.get(word, "something unknown"), flush=True)
"""


@pytest.fixture
def bot(tmp_path):
    made = []

    def make(source, kind="python", resource_limits=QUICK, game=CONNECT_FOUR, **options):
        (tmp_path / "bot.py").write_text(source)
        made.append(Contestant(BotSpec(kind, file=str(tmp_path / "bot.py"), **options), resource_limits))
        made[-1].begin(game, 1, 1)
        return made[-1]

    yield make
    for each in made:
        each.close()


def test_a_python_bot_gets_our_position_and_its_budget_and_may_print_and_score(bot):
    source = "def choose(position, seconds):\n    print('hello', seconds)\n    return position.legal[-1], 0.5"
    answer = bot(source).move(FULL_CENTRE)
    assert (answer.move, answer.score, answer.printed) == (7, 0.5, "hello 20\n")


def test_a_python_bots_position_is_the_one_that_its_moves_lead_to(bot):
    checker = bot(
        "def choose(p):\n    assert p == p.game.position(p.moves)\n    return p.legal[0], float('nan')"
    )
    for plies in range(7):
        answer = checker.move(CONNECT_FOUR.position(FULL_CENTRE.moves[:plies]))
        assert (answer.move, answer.score) == (1, None)


def test_an_observation_can_be_copied_and_changed_as_on_kaggle(bot):
    agent = bot(
        "import copy, pickle\n"
        "def agent(obs, config):\n"
        "    for other in copy.copy(obs), copy.deepcopy(obs), pickle.loads(pickle.dumps(obs)):\n"
        "        other.mark = 2\n"
        "        print(other['mark'], other.mark, obs.mark, other.board is other['board'])\n"
        "    return 0\n",
        "kaggle",
    )
    assert agent.move(FULL_CENTRE).printed == "2 2 1 True\n" * 3


def test_a_kaggle_agent_gets_kaggles_arguments(bot, tmp_path):
    (tmp_path / "neighbour.py").write_text("COLUMN = 2")
    agent = bot(
        "import numpy, neighbour\n"
        "def agent(obs, config):\n"
        "    print(obs.board[38], obs['mark'], obs.step, obs.remainingOverageTime, config.inarow, "
        "config.timeout)\n"
        "    return numpy.int64(neighbour.COLUMN)\n",
        "kaggle",
    )
    answer = agent.move(CONNECT_FOUR.position([4]))
    assert answer.move == 3
    assert (answer.printed, len(agent.python.warnings)) == ("1 2 1 0.0 4 20\n", 1)


def test_the_function_is_the_named_one_or_else_the_last(bot):
    source = "def one(obs): return 0\ndef two(): return 8"
    assert bot(source, "kaggle").move(TIC_TAC_TOE.position()).move == 9
    assert bot(source, "kaggle", function="one").move(TIC_TAC_TOE.position()).move == 1


@pytest.mark.parametrize(
    ("source", "function"),
    [
        ("def agent(obs): return 0\ndef agent_v2(obs, config): return 3", "agent_v2"),
        ("def choose(B): return 3\ndef mine(o, c): return choose(o.board)", "mine"),
        ("def agent(B): return B.index(0) + 3\ndef mine(obs): return agent(obs.board)", "mine"),
        ("def mine(obs, n): return n\ndef fix(f): return lambda obs: f(obs, 3)\nfinal = fix(mine)", "final"),
        (
            "import copy, pickle\ndef agent(o, c): return "
            "pickle.loads(pickle.dumps(copy.deepcopy(c))).inarow - 1",
            "agent",
        ),
        ("import signal\ndef agent(o, c):\n signal.alarm(c.timeout); signal.alarm(0)\n return 3", "agent"),
    ],
)
def test_a_kaggle_file_plays_the_function_that_kaggle_would(bot, tmp_path, source, function):
    agent = bot(source, "kaggle", ResourceLimits(move_s=1.5))
    assert parse_bot(str(tmp_path / "bot.py")).kind == "kaggle"
    assert (agent.python.function, agent.move(CONNECT_FOUR.position()).move) == (function, 4)
    assert (agent.python.warnings, agent.doubt) == ([], None)


def test_a_helper_that_comes_last_is_named_with_the_way_out(bot):
    with pytest.raises(Forfeit, match=r"it plays pick.*function=mine"):
        bot("def mine(obs): return pick(obs.board)\ndef pick(b): return b[0]", "kaggle").move(FULL_CENTRE)


@pytest.mark.parametrize(
    "last",
    [
        "def last(board): return board[0]",
        "def last(board): return 99",
        "def last(obs): return 1 / 0",
        "class last: pass",
        "from builtins import max as last",
    ],
)
def test_a_file_whose_agent_is_not_last_fails_as_on_kaggle_unless_it_is_named(bot, tmp_path, last):
    named = bot(f"def agent(obs): return 3\n{last}", "kaggle", function="agent")
    assert (named.move(CONNECT_FOUR.position()).move, named.doubt) == (4, None)
    with closing(Contestant(parse_bot(str(tmp_path / "bot.py")), QUICK)) as unnamed:
        reason = try_loading(unnamed, CONNECT_FOUR).fault.reason
        assert reason.endswith("would fail on Kaggle too; put agent last, or give function=agent)")
        assert "If agent is the bot, put it last" in unnamed.doubt


def test_a_later_agent_that_fails_in_the_middle_of_a_match_has_only_itself_to_blame(bot):
    agent = bot("def agent(obs): return 0\ndef agent_v2(obs): return 3", "kaggle")
    with pytest.raises(Forfeit) as forfeit:
        agent.move(FULL_CENTRE)
    assert ("function=" in forfeit.value.reason, agent.doubt) == (False, None)


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        ("kaggle", "def agent(obs): return 0\ndef helper(board): return 3"),
        ("kaggle", "def one(obs): return 0\ndef two(obs): return 3\ndef one(obs): return 1"),
        ("python", "def choose(position): return 1\ndef other(position): return 2"),
        ("python", "def one(position): return 1\ndef two(position): return 2"),
    ],
)
def test_the_function_that_is_said_to_play_is_the_one_that_does(bot, tmp_path, kind, source):
    assert bot(source, kind).python.function == choice_of_agent(tmp_path / "bot.py")[0]


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("from ours import *", "python"),
        ("from math import *\nfrom ours import *", "python"),
        ("from ours import choose", "python"),
        ("import ours\nchoose = ours.choose", "python"),
        ("class Bot:\n    def go(self, position): return 4\nchoose = Bot().go", "python"),
        ("from theirs import *", "kaggle"),
        ("from theirs import choose, agent", "kaggle"),
    ],
)
def test_a_bot_that_is_imported_or_assigned_is_called_in_its_own_way(bot, tmp_path, source, kind):
    (tmp_path / "ours.py").write_text("def choose(position): return position.legal[3]\ndef helper(): pass")
    (tmp_path / "theirs.py").write_text(
        "def choose(board): return 3\ndef agent(obs): return choose(obs.board)"
    )
    (tmp_path / "bot.py").write_text(source)
    assert parse_bot(str(tmp_path / "bot.py")).kind == kind
    assert bot(source, kind).move(CONNECT_FOUR.position([])).move == 4


def test_a_file_without_a_function_is_told_what_to_call_one(bot):
    with pytest.raises(Forfeit, match="defines no function; name it agent"):
        bot("DEPTH = 4", "kaggle")


def test_output_is_counted_for_each_move(bot):
    talker = bot("def choose(p):\n    print('x' * 5000)\n    return 1")
    assert [talker.move(FULL_CENTRE).move for _ in range(30)] == [1] * 30


def test_a_lone_surrogate_in_an_error_is_still_text(bot):
    with pytest.raises(Forfeit) as forfeit:
        bot("def choose(p): raise ValueError(chr(0xD800))").move(FULL_CENTRE)
    assert forfeit.value.reason == "ValueError: ?"


def test_parameters_go_to_the_function_or_to_a_global(bot):
    source = "BASE = 1\ndef choose(position, step=0): return BASE + step"
    assert bot(source, parameters=(("BASE", "2"), ("step", "3"))).move(FULL_CENTRE).move == 5
    with pytest.raises(Forfeit, match="stpe is neither"):
        bot(source, parameters=(("stpe", "3"),))


def test_a_matchs_time_runs_out_although_each_move_is_in_time(bot):
    slow = bot(
        "import time\ndef choose(p):\n    time.sleep(0.2)\n    return 1",
        "python",
        ResourceLimits(match_s=0.5, grace_s=0),
    )
    with pytest.raises(Forfeit, match="in time"):
        [slow.move(FULL_CENTRE) for _ in range(3)]


async def test_a_supervised_bot_is_paused_on_the_others_turn_and_nothing_outlives_its_match(bot):
    source = (
        "import os, subprocess\n"
        "def choose(p):\n"
        "    print(os.getpid(), flush=True)\n"
        "    subprocess.run('sleep 600 & echo $!; setsid sleep 600 & echo $!', shell=True)\n"
        "    return 1"
    )
    busy = bot(source, "python", ResourceLimits(supervised=True))
    family = [psutil.Process(int(pid)) for pid in busy.move(FULL_CENTRE).printed.split()]
    await eventually(lambda: [each.status() for each in family] == [psutil.STATUS_STOPPED] * 3)
    busy.finish()
    await eventually(lambda: all(map(has_ended, family)))


def test_a_ugi_engine_is_made_ready_set_up_and_told_to_quit(tmp_path):
    (tmp_path / "engine.py").write_text(
        "import sys\n"
        "replies = {'ugi': 'option name Hash Size type spin\\nugiok', 'isready': 'readyok'}\n"
        "replies['go'] = 'info score cp 5\\ninfo score mate -2\\nbestmove 8'\n"
        "for line in sys.stdin:\n"
        "    print(line.strip(), file=open(sys.argv[1], 'a'), flush=True)\n"
        "    print(replies.get(line.split()[0], ''), flush=True)\n"
    )
    words = [sys.executable, str(tmp_path / "engine.py"), str(log := tmp_path / "log")]
    game = game_named("connect-four:columns=8")
    with closing(Contestant(parse_bot("ugi:command=x,hash_size=16").with_command(words), QUICK)) as engine:
        engine.begin(game)
        assert engine.move(game.position()).score == -99_998
    heard = log.read_text().splitlines()
    assert heard[1:3] == ["setoption name Hash Size value 16", "setoption name Columns value 8"]
    assert (heard.index("isready") < heard.index("uginewgame"), heard[-1]) == (True, "quit")


def test_globals_last_for_one_match(bot):
    counter = bot("calls = []\ndef choose(p):\n    calls.append(1)\n    return len(calls)")
    assert [counter.move(FULL_CENTRE).move for _ in range(2)] == [1, 2]
    counter.begin(CONNECT_FOUR)
    assert counter.move(FULL_CENTRE).move == 1


@pytest.mark.parametrize(
    ("body", "fault", "reason"),
    [
        ("return 4", "illegal_move", "Column 4 is full"),
        ("return 'left'", "illegal_move", "answered 'left'"),
        ("return True", "illegal_move", "answered True"),
        ("pass", "illegal_move", "answered None"),
        ("return 1 / 0", "crash", "ZeroDivisionError"),
        ("input()", "crash", "EOFError"),
        ("raise SystemExit", "crash", "SystemExit"),
        ("import os; os._exit(3)", "crash", "exit code 3"),
        ("while True: print('x' * 1000)", "output", "100,000 bytes"),
        ("import time; hoard = b'x' * 300_000_000; time.sleep(60)", "memory", "150 MiB"),
    ],
)
def test_a_fault_is_a_forfeit_with_its_reason(bot, body, fault, reason):
    with pytest.raises(Forfeit, match=reason) as forfeit:
        bot(f"def choose(position):\n    {body}").move(FULL_CENTRE)
    assert forfeit.value.fault == fault
    assert "host.py" not in forfeit.value.printed


def test_a_late_answer_loses_once_and_takes_its_children_with_it(bot):
    late = bot(
        "import subprocess, sys, time\n"
        "helper = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])\n"
        "def choose(p):\n"
        "    print(helper.pid)\n"
        "    time.sleep(2 * len(p.moves))\n"
        "    return 1 + len(p.moves)",
        resource_limits=ResourceLimits(move_s=1),
    )
    helper = psutil.Process(int(late.move(CONNECT_FOUR.position()).printed))
    assert not has_ended(helper)
    with pytest.raises(Forfeit, match="in time"):
        late.move(CONNECT_FOUR.position([4]))
    late.begin(CONNECT_FOUR)
    assert late.move(CONNECT_FOUR.position()).move == 1
    assert has_ended(helper)


def test_a_kaggle_agent_draws_on_its_bank(bot):
    slow = bot(
        "import time\ndef agent(obs):\n    print(obs.remainingOverageTime)\n    time.sleep(0.5)\n"
        "    return 0",
        "kaggle",
        ResourceLimits(0.01, 60),
    )
    before, after = (float(slow.move(FULL_CENTRE).printed) for _ in range(2))
    assert before - after >= 0.47  # Less its time for a move, and up to 20 ms of waiting for a busy core.


@pytest.mark.parametrize(
    ("spelling", "played", "answer"),
    [("letters", "d d", "d"), ("digits0", "3 3", "3"), ("digits1", "4 4", "4"), ("squares", "d1 d2", "D3")],
)
def test_a_ugi_engine_in_each_spelling(tmp_path, spelling, played, answer):
    (tmp_path / "an engine.py").write_text(ENGINE)
    spec = BotSpec("ugi", moves=spelling).with_command(
        [sys.executable, str(tmp_path / "an engine.py"), answer]
    )
    with closing(Contestant(spec, QUICK)) as engine:
        engine.begin(CONNECT_FOUR)
        reply = engine.move(CONNECT_FOUR.position([4, 4]))
        assert (reply.move, reply.score, reply.printed) == (4, -12, f"position startpos moves {played}\n")
        with pytest.raises(Forfeit, match=f"moves={spelling} allows"):
            engine.move(FULL_CENTRE)


def test_reading_an_engines_many_lines_does_not_use_up_its_time(tmp_path):
    talker = ENGINE.replace('"info score cp -12\\n', '__import__("time").sleep(0.2) or "i\\n" * 400_000 + "')
    assert talker != ENGINE
    (tmp_path / "engine.py").write_text(talker)
    spec = BotSpec("ugi").with_command([sys.executable, str(tmp_path / "engine.py"), "4"])
    with closing(Contestant(spec, ResourceLimits(move_s=10))) as engine:
        engine.begin(CONNECT_FOUR)
        assert engine.move(CONNECT_FOUR.position()).move == 4


def test_a_spec_publishes_no_path_and_needs_its_file():
    assert parse_bot("kaggle:file=/home/ann/mine.py,seed=1").public == "kaggle:file=mine.py,seed=1"
    assert parse_bot("ugi:command=/opt/engine --key secret").public == "ugi"
    with pytest.raises(BadBot, match="needs the option file"):
        parse_bot("python")


@pytest.mark.parametrize(
    "setting_up",
    [
        "global COLUMN; COLUMN = obs.mark",
        "TABLE[0] = obs.mark",
        "SEEN.append(obs.mark)",
        "Own.column = obs.mark",
        "agent.column = obs.mark",
    ],
)
def test_a_bot_that_sets_itself_up_on_its_first_turn_plays_from_an_opening(bot, setting_up):
    agent = bot(
        "import numpy\nCOLUMN, TABLE, SEEN = 0, numpy.zeros(1, int), []\nclass Own: column = 0\n"
        f"def agent(obs):\n    if obs.step < 2:\n        {setting_up}\n"
        "    return int(COLUMN + TABLE[0] + sum(SEEN) + Own.column + vars(agent).get('column', 0))",
        "kaggle",
    )
    for seat, opening in [(1, [4, 4]), (2, [4, 4, 4])] * 2:
        agent.begin(CONNECT_FOUR, seat, 1, opening)
        assert agent.move(CONNECT_FOUR.position(opening)).move == 1 + seat


@pytest.mark.parametrize("first_turn", ["pass", "1 / 0", "time.sleep(60)"])
def test_a_first_turn_that_sets_nothing_up_is_shown_once_and_costs_nothing(bot, tmp_path, first_turn):
    source = "import time\ndef choose(p):\n    if not p.moves:\n"
    source += f"        open('log', 'a').write('x'); {first_turn}\n    return 1"
    agent = bot(source, "python", ResourceLimits(move_s=1))
    for _ in range(3):
        agent.begin(CONNECT_FOUR, 1, 1, FULL_CENTRE.moves)
        assert agent.move(FULL_CENTRE).move == 1
    assert (tmp_path / "log").read_text() == "x"


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells how long a process waits for a core.")
def test_time_in_which_a_busy_machine_keeps_a_bot_waiting_is_given_back(bot):
    core = f"import os, time\nos.sched_setaffinity(0, [{min(psutil.Process().cpu_affinity())}])\n"
    work = "def choose(p):\n    end = time.process_time() + 0.45 + len(p.moves)\n"
    work += "    while time.process_time() < end: pass\n    return 1"
    worker = bot(core + work, "python", ResourceLimits(move_s=1, grace_s=0))
    spinning = f"{core}end = time.time() + 30\nwhile time.time() < end: pass"
    others = [psutil.Popen([sys.executable, "-c", spinning]) for _ in range(2)]
    try:
        assert worker.move(CONNECT_FOUR.position()).move == 1
        with pytest.raises(Forfeit, match="in time"):
            worker.move(CONNECT_FOUR.position([4]))
        unhurried = bot(core + work, "python", ResourceLimits(move_s=20))
        asked = time.perf_counter()
        assert unhurried.move(CONNECT_FOUR.position()).seconds < 0.7 * (time.perf_counter() - asked)
    finally:
        for each in others:
            each.kill()
            each.wait()


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells how long a process waits for a core.")
def test_a_bot_that_is_still_waiting_for_a_core_when_its_time_ends_is_not_blamed(bot):
    core = f"import os, time\nos.sched_setaffinity(0, [{min(psutil.Process().cpu_affinity())}])\n"
    work = "def choose(p):\n    os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))\n"
    work += "    end = time.process_time() + 0.05\n    while time.process_time() < end: pass\n    return 1"
    worker = bot(core + work, "python", ResourceLimits(move_s=0.3, grace_s=0))
    spinning = f"{core}print(flush=True)\nend = time.time() + 30\nwhile time.time() < end: pass"
    others = [psutil.Popen([sys.executable, "-c", spinning], stdout=subprocess.PIPE) for _ in range(3)]
    try:
        for each in others:
            each.stdout.readline()
        with pytest.raises(Forfeit, match="too busy"):
            worker.move(CONNECT_FOUR.position())
    finally:
        for each in others:
            each.kill()
            each.communicate()
