import pytest

from benchmarks.reference import known_scores
from plyground_ai import choose
from plyground_ai.deadline import Deadline, OutOfTime
from plyground_ai.kernels.boards import board_of
from plyground_ai.search.solver import solver_for
from plyground_games import parse_position
from tests.boards import CONNECT_FOUR, DRAWN, TIC_TAC_TOE, random_positions, unfinished_tic_tac_toe_positions
from tests.reference import needs_reference_data
from tests.third_game import TakeAway


@pytest.fixture
def solver():
    return solver_for(CONNECT_FOUR, book=False)


@pytest.fixture
def with_book():
    return solver_for(CONNECT_FOUR)


def undecided(count, plies, seed):
    """Return positions in which nobody wins at once: the ones that make the solver work."""
    boards = (
        (position, board_of(position)) for position in random_positions(CONNECT_FOUR, count, plies, seed)
    )
    return [position for position, board in boards if board.safe() and not board.winning()]


@needs_reference_data
@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("end-easy", 200),
        ("middle-easy", 200),
        ("middle-medium", 200),
        ("begin-easy", 200),
        ("begin-medium", 30),
        ("begin-hard", 2),
    ],
)
def test_pons_positions_without_the_book(solver, name, count):
    for position, score in known_scores(name)[:count]:
        assert solver.score(position) == score


@needs_reference_data
def test_pons_hard_positions_with_the_book(with_book):
    for position, score in known_scores("begin-hard"):
        if len(position.moves) <= 12:
            assert with_book.score(position) == score


def test_the_solver_agrees_with_plain_minimax_near_the_end(solver):
    positions = undecided(1500, range(28, 42), seed=1)
    assert len(positions) > 100
    for position in positions:
        assert solver.score(position) == choose("minimax:ply=42", position).score


def test_the_solver_agrees_with_alpha_beta_in_the_middle(solver):
    for position in undecided(600, range(18, 28), seed=2):
        assert solver.score(position) == choose("alphabeta:ply=42", position).score


def test_a_sample_of_the_book_agrees_with_our_own_search(solver, with_book):
    with_book.clear()
    for position in undecided(80, [12], seed=3):
        nodes = with_book.nodes
        assert with_book.score(position) == solver.score(position)
        assert with_book.nodes - nodes <= 2


def test_the_first_player_wins_with_the_last_move_and_only_in_the_centre(with_book):
    assert with_book.scores(CONNECT_FOUR.position()) == {1: -2, 2: -1, 3: 0, 4: 1, 5: 0, 6: -1, 7: -2}


@pytest.mark.parametrize(("moves", "score"), [("121212", 18), ("1212121", -18), (DRAWN, 0), (DRAWN[:-1], 0)])
def test_positions_at_the_very_end(solver, moves, score):
    assert solver.score(parse_position(CONNECT_FOUR, moves)) == score


def test_a_search_that_is_stopped_leaves_no_wrong_bounds(solver, with_book):
    position = parse_position(CONNECT_FOUR, "445345")
    solver.clear()
    for _ in range(5):
        with pytest.raises(OutOfTime):
            solver.score(position, Deadline.after(0.001))
    assert solver.score(position) == with_book.score(position)


def test_perfect_tic_tac_toe_never_gives_anything_away():
    solver = solver_for(TIC_TAC_TOE)
    for position in unfinished_tic_tac_toe_positions():
        choice = choose("perfect", position)
        assert choice.score == -solver.score(position.play(choice.move)) == choose("minimax", position).score


def test_perfect_wins_connect_four_from_the_first_seat_against_itself():
    position = CONNECT_FOUR.position()
    while not position.outcome:
        position = position.play(choose("perfect:seed=1", position).move)
    assert (position.outcome.winner, len(position.moves)) == (1, 41)


def test_perfect_is_not_weakened_by_ply_or_time():
    choice = choose("perfect:ply=1,time=0.001", CONNECT_FOUR.position())
    assert (choice.move, choice.score, choice.exact) == (4, 1, True)


def test_perfect_still_moves_and_says_so_when_it_is_capped(with_book):
    with_book.clear()
    choice = choose("perfect", parse_position(CONNECT_FOUR, "1122776611227"), cap_s=0)
    assert (choice.capped, choice.exact) == (True, False)


def test_a_game_with_no_compiled_board_is_solved_too():
    assert choose("perfect", TakeAway().position()).move == 2


def test_node_totals_are_the_checked_in_ones(solver):
    """A change that is meant to alter a search updates these, and says why. No other may."""
    positions = undecided(40, range(10, 18), seed=4)
    solver.clear()
    before = solver.nodes
    for position in positions:
        solver.score(position)
    tuned = sum(choose("alphabeta:ply=12,seed=1", position).nodes for position in positions)
    assert {"solver": solver.nodes - before, "alphabeta": tuned} == {
        "solver": 1_801_850,
        "alphabeta": 942_962,
    }
