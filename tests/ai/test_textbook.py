import os

import pytest

from plyground_ai import BadBot, choose
from plyground_games import parse_position
from tests.boards import CONNECT_FOUR, TIC_TAC_TOE, random_positions, tic_tac_toe


@pytest.mark.parametrize(
    ("moves", "minimax", "alphabeta"),
    [("start", 97_162, 4_493), ("5", 5_185, 378), ("1", 9_761, 513), ("2", 13_233, 766)],
)
def test_node_counts_are_the_books(moves, minimax, alphabeta):
    position = parse_position(TIC_TAC_TOE, moves)
    assert choose("minimax:textbook=true", position).nodes == minimax
    assert choose("alphabeta:textbook=true", position).nodes == alphabeta


def test_when_nothing_helps_it_plays_the_first_legal_move():
    position = tic_tac_toe("""
        X O .
        . X .
        . . .
    """)
    choice = choose("alphabeta:textbook=true", position)
    assert (choice.move, choice.score, choice.exact) == (3, -1, True)


def test_at_a_ply_limit_it_has_the_compiled_searchs_score():
    for position in random_positions(CONNECT_FOUR, 30, range(20)):
        textbook, tuned = (
            choose("alphabeta:textbook=true,ply=4", position),
            choose("alphabeta:ply=4", position),
        )
        assert textbook.score == max(-1, min(1, tuned.score))


def test_it_keeps_to_a_cap():
    choice = choose("minimax:textbook=true,ply=40", CONNECT_FOUR.position(), cap_s=0.02)
    assert choice.capped
    assert 1 <= choice.ply < 40


@pytest.fixture
def evaluation(tmp_path):
    def write(source):
        (tmp_path / "mine.py").write_text(source)
        return f"eval={tmp_path / 'mine.py'}"

    return write


@pytest.mark.parametrize("bot", ["minimax:", "alphabeta:", "alphabeta:textbook=true,"])
@pytest.mark.parametrize("ply", [1, 2])
def test_ones_own_evaluation_is_for_the_side_to_move(evaluation, capsys, bot, ply):
    likes_the_right = evaluation(
        "def score(position):\n"
        "    print('thinking')\n"
        "    return {position.turn: 500, 0: 0}.get(position.rows[-1][-1], -500)\n"
    )
    choice = choose(f"{bot}ply={ply},{likes_the_right}", CONNECT_FOUR.position())
    assert (choice.move, choice.score, choice.exact) == (7, 500, False)
    assert capsys.readouterr().out == ""


def test_a_win_outweighs_any_evaluation_and_ties_are_still_random(evaluation):
    huge = evaluation("evaluate = lambda position: 10**9")
    choice = choose(f"alphabeta:ply=2,{huge}", parse_position(CONNECT_FOUR, "121212"))
    assert (choice.move, choice.score) == (1, 18)
    assert (
        len(
            {
                choose(f"alphabeta:ply=1,seed={seed},{huge}", CONNECT_FOUR.position()).move
                for seed in range(20)
            }
        )
        > 3
    )


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def evaluate(p):\n    return 1 / 0", r"mine.py, line 2: ZeroDivisionError.*in position \d"),
        ("def evaluate(p) return", "mine.py: SyntaxError.*line 1"),
        ("import nothing_of_the_kind", "line 1: ModuleNotFoundError"),
        ("raise SystemExit", "SystemExit"),
        ("x = 1", "must define a function evaluate"),
        ("def evaluate(p): pass", "returned 'None'"),
        ("def evaluate(p): return float('nan')", "returned 'nan'"),
        ("def evaluate(): return 0", "TypeError"),
    ],
)
def test_a_faulty_evaluation_is_explained(evaluation, source, message):
    with pytest.raises(BadBot, match=message):
        choose(f"alphabeta:ply=1,{evaluation(source)}", CONNECT_FOUR.position())


def test_a_missing_evaluation_is_named():
    with pytest.raises(BadBot, match="no evaluation file"):
        choose("alphabeta:eval=nowhere.py", CONNECT_FOUR.position())


def test_an_endless_evaluation_is_stopped_and_the_next_one_works(evaluation):
    endless = evaluation("def evaluate(position):\n    while True:\n        pass")
    with pytest.raises(BadBot, match=r"mine\.py ran for over"):
        choose(f"alphabeta:ply=1,{endless}", CONNECT_FOUR.position(), cap_s=0.01)
    assert (
        choose(
            f"alphabeta:ply=1,{evaluation('evaluate = lambda p: p.moves[0]')}", CONNECT_FOUR.position()
        ).move
        == 1
    )


def test_a_tree_with_ones_own_evaluation_is_drawn_in_a_child_too(evaluation, cli):
    elsewhere = evaluation(f"import os\nevaluate = lambda position: int(os.getpid() != {os.getpid()})")
    (tree,) = cli("tree", "connect-four", "44", "--bot", f"minimax:ply=2,{elsewhere}", "--json").objects
    assert tree["root"]["value"] == 1
