import pytest

from plyground_ai import choose
from plyground_ai.kernels.boards import board_of
from plyground_ai.search.generic import BotSearch
from plyground_ai.search.textbook import WIN
from plyground_games import BadInput, parse_position
from tests.boards import (
    CONNECT_FOUR,
    TIC_TAC_TOE,
    connect_four,
    random_positions,
    tic_tac_toe,
    unfinished_tic_tac_toe_positions,
)
from tests.third_game import TakeAway

searching = pytest.mark.parametrize("kind", ["minimax", "alphabeta"])


def answer(bot, position):
    choice = choose(bot, position)
    return choice.move, choice.score, choice.exact, choice.ply


@pytest.mark.parametrize("ply", range(1, 10))
def test_both_searches_agree_on_every_tic_tac_toe_position(ply):
    for position in unfinished_tic_tac_toe_positions():
        assert answer(f"minimax:ply={ply},seed=1", position) == answer(
            f"alphabeta:ply={ply},seed=1", position
        )


@pytest.mark.parametrize(("ply", "count"), [*((ply, 300) for ply in range(1, 8)), (8, 30), (9, 10)])
def test_both_searches_agree_on_a_sample_of_connect_four(ply, count):
    for position in random_positions(CONNECT_FOUR, count, range(40), seed=ply):
        assert answer(f"minimax:ply={ply},seed=1", position) == answer(
            f"alphabeta:ply={ply},seed=1", position
        )


@pytest.mark.parametrize(("game", "plies"), [(TIC_TAC_TOE, range(8)), (CONNECT_FOUR, range(41))])
def test_the_compiled_score_is_that_of_plain_python_over_the_rules(game, plies):
    for position in random_positions(game, 40, plies):
        plain = (
            BotSearch(lambda leaf: board_of(leaf).evaluate() / 1000, (), prune=False)
            .search(position, 3)
            .value
        )
        assert choose("alphabeta:ply=3", position).score == (plain / WIN if abs(plain) >= WIN else plain)


@searching
def test_bot_blocks_three_on_the_bottom_row(kind):
    position = connect_four("""
        O O . . . . .
        X X X . . . .
    """)
    assert choose(f"{kind}:ply=2", position).move == 4


@searching
def test_bot_wins_now_rather_than_later(kind):
    position = connect_four("""
        X . . . . . O
        X . . O O . O
        X . . X X . O
    """)
    assert {answer(f"{kind}:ply=7,seed={seed}", position)[:3] for seed in range(10)} == {(1, 16, True)}


@searching
def test_a_lost_bot_still_holds_out_as_long_as_it_can(kind):
    position = tic_tac_toe("""
        X O .
        . X .
        . . .
    """)
    assert {answer(f"{kind}:seed={seed}", position)[:3] for seed in range(10)} == {(9, -2, True)}


@searching
def test_ties_are_broken_at_random_among_the_best_only(kind):
    after_centre = TIC_TAC_TOE.position([5])
    assert {choose(f"{kind}:seed={seed}", after_centre).move for seed in range(60)} == {1, 3, 7, 9}
    assert len({choose(kind, after_centre).move for _ in range(60)}) > 1


def test_a_seeded_answer_does_not_depend_on_earlier_searches():
    def nodes_and_move(position):
        choice = choose("alphabeta:ply=9,seed=7", position)
        return choice.nodes, choice.move

    positions = random_positions(CONNECT_FOUR, 20, range(12))
    forwards = list(map(nodes_and_move, positions))
    assert list(map(nodes_and_move, reversed(positions))) == forwards[::-1]


def test_random_plays_every_legal_move_and_nothing_else():
    position = parse_position(CONNECT_FOUR, "444444")
    assert {choose(f"random:seed={seed}", position).move for seed in range(100)} == set(position.legal)


def test_the_default_is_ply_six_and_tic_tac_toe_to_the_end():
    assert choose("alphabeta", CONNECT_FOUR.position()).ply == 6
    assert answer("minimax", TIC_TAC_TOE.position())[1:] == (0, True, 9)


@searching
def test_a_cap_gives_the_deepest_finished_search(kind):
    position = CONNECT_FOUR.position([4, 4])
    capped = choose(f"{kind}:ply=40,seed=3", position, cap_s=0.05)
    assert capped.capped
    assert 1 <= capped.ply < 40
    assert (capped.move, capped.score) == answer(f"{kind}:ply={capped.ply},seed=3", position)[:2]


def test_a_bots_own_limits_are_no_cap():
    start = CONNECT_FOUR.position()
    assert not choose("minimax:time=0.01", start, cap_s=60).capped
    choice = choose("minimax:ply=2,time=60", start, cap_s=30)
    assert (choice.ply, choice.capped) == (2, False)


def test_with_no_time_at_all_there_is_still_a_move():
    assert choose("minimax:ply=40", CONNECT_FOUR.position(), cap_s=0).move in range(1, 8)


def test_a_finished_match_has_no_move():
    with pytest.raises(BadInput, match="already over"):
        choose("random", parse_position(CONNECT_FOUR, "1212121"))


@searching
def test_the_search_plays_a_game_that_it_has_never_seen(kind):
    choice = choose(f"{kind}:ply=10", TakeAway().position())
    assert (choice.move, choice.exact) == (2, True)  # Leave a multiple of four.
    assert choice.score > 0
