import pytest

from plyground_ai.puzzles.stock import daily, shipped
from plyground_ai.search.solver import solver_for
from plyground_games import parse_position
from plyground_games.symmetry import key_of
from tests.boards import CONNECT_FOUR, TIC_TAC_TOE


def prove(position, goal, solution):
    for step, move in enumerate(solution):
        scores = solver_for(position.game).scores(position)
        assert scores[move] == max(scores.values())
        if step % 2 == 0:
            assert [each for each in scores if scores[each] >= (goal == "win")] == [move]
        position = position.play(move)
    assert scores[move] == 0 if goal == "hold" else position.outcome.winner


def test_a_fresh_server_has_a_thousand_distinct_puzzles_of_every_theme():
    stock = shipped(CONNECT_FOUR)
    assert len({key_of(CONNECT_FOUR.position(each.moves)) for each in stock}) == len(stock) >= 1000
    assert len({each.theme for each in stock}) == 6
    assert len({daily(CONNECT_FOUR, day) for day in range(100)}) == 100


@pytest.mark.parametrize(("game", "step"), [(CONNECT_FOUR, 15), (TIC_TAC_TOE, 1)])
def test_shipped_puzzles_have_one_right_move_at_every_step(game, step):
    for each in shipped(game)[::step]:
        prove(game.position(each.moves), each.goal, each.solution)


def test_the_command_makes_the_same_proven_puzzles_from_the_same_seed(cli):
    made, again = (
        cli("puzzles", "connect-four", "--count", 6, "--seed", 7, "--json").objects for _ in range(2)
    )
    assert (len(made), made) == (6, again)
    for each in made:
        prove(parse_position(CONNECT_FOUR, each["moves"]), each["goal"], each["solution"])
    assert "Solution 2:" in cli("puzzles", "tic-tac-toe", "--count", 2).out
    assert "usual boards" in cli("puzzles", "connect-four:rows=5").err
