import pytest

from plyground_ai import BadBot, analyze, choose
from plyground_ai.bots.built_in import warm_up
from plyground_ai.bots.levels import LEVELS
from plyground_ai.kernels.alphabeta import alphabeta
from plyground_ai.search.solver import new_solver
from plyground_games import game_named
from plyground_games.scores import score_of_win
from tests.boards import random_positions

GOMOKU = game_named("tic-tac-toe:columns=15,line=5,rows=15")
SMALL = [
    "connect-four:columns=4,line=3,rows=3",
    "connect-four:columns=5,rows=3",
    "connect-four:columns=3,line=5,rows=5",
    "tic-tac-toe:columns=4",
    "tic-tac-toe:columns=4,line=4,rows=4",
]


def plain_minimax(position, known):
    if position.outcome:
        return -score_of_win(position.game, len(position.moves)) if position.outcome.winner else 0
    if position.cells not in known:
        known[position.cells] = max(-plain_minimax(position.play(move), known) for move in position.legal)
    return known[position.cells]


@pytest.mark.parametrize("name", SMALL)
def test_the_solver_agrees_with_plain_minimax(name):
    game, known = game_named(name), {}
    solver = new_solver(game)
    for position in random_positions(game, 25, range(game.max_plies - 9, game.max_plies - 4)):
        assert solver.score(position) == plain_minimax(position, known), position.moves


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("columns", "rows", "score"),
    [(4, 4, 0), (5, 4, 0), (7, 4, 0), (4, 5, 0), (4, 6, 0), (5, 6, 0), (6, 4, -1), (5, 5, 0), (6, 5, 0)],
)
def test_the_empty_boards_have_their_known_values(columns, rows, score, threads):
    game = game_named(f"connect-four:columns={columns},rows={rows}")
    assert new_solver(game, threads=threads).score(game.position()) == score


@pytest.mark.parametrize(
    "name",
    [
        *SMALL,
        "connect-four:columns=8,rows=7",
        "connect-four:columns=12,line=6,rows=12",
        "tic-tac-toe:columns=6,line=4,rows=5",
    ],
)
def test_alphabeta_gives_minimaxs_score(name):
    game = game_named(name)
    for position in random_positions(game, 8, range(min(20, game.max_plies // 2))):
        for ply in (1, 2, 3, 4):
            assert (
                choose(f"alphabeta:ply={ply}", position).score == choose(f"minimax:ply={ply}", position).score
            )


def test_a_new_board_costs_no_compiling():
    warm_up()
    before = list(alphabeta.signatures)
    for name in ("connect-four:columns=11,line=7", "tic-tac-toe:columns=13,line=6"):
        choose("alphabeta:ply=2", game_named(name).position())
    assert alphabeta.signatures == before


@pytest.mark.parametrize("seed", range(3))
def test_hard_takes_a_win_and_stops_an_open_three(seed):
    assert choose(f"hard:seed={seed}", GOMOKU.position([111, 1, 112, 15, 113, 211, 114, 110])).move == 115
    assert choose(f"hard:seed={seed}", GOMOKU.position([112, 1, 113, 15, 114])).move in (111, 115)


@pytest.mark.parametrize("bot", [*list(LEVELS)[:-1], "alphabeta:opponent=human,ply=2"])
@pytest.mark.parametrize("name", ["connect-four:columns=10,rows=3", GOMOKU.name])
def test_every_level_plays(bot, name):
    for position in random_positions(game_named(name), 3, range(20)):
        assert choose(bot, position).move in position.legal


def test_what_cannot_work_is_refused_by_name_and_perfect_says_when_it_is_not():
    with pytest.raises(BadBot, match="opponent=adaptive"):
        choose("perfect:opponent=adaptive", GOMOKU.position())
    choice = choose("perfect:time=0.05", GOMOKU.position([113]))
    assert (choice.exact, choice.capped) == (False, True)


def test_an_estimate_is_marked_and_makes_no_blunder():
    plies = analyze(GOMOKU.position([1, 113, 15]), cap_s=1).plies
    assert [(ply.exact, ply.mark, ply.scores) for ply in plies] == [(False, None, {})] * 4
    assert "estimated" in plies[0].words[1]
