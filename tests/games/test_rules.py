import pytest

from plyground_games import BadInput, Outcome, game_named, parse_position
from tests.boards import (
    CONNECT_FOUR,
    DRAWN,
    TIC_TAC_TOE,
    connect_four,
    every_tic_tac_toe_position,
    tic_tac_toe,
)


def test_tic_tac_toe_has_the_known_number_of_positions_matches_and_nodes():
    matches, nodes = {}, {}
    for position in sorted(every_tic_tac_toe_position(), key=lambda position: -len(position.moves)):
        children = [position.play(move).cells for move in position.legal]
        matches[position.cells] = sum(matches[child] for child in children) or 1
        nodes[position.cells] = 1 + sum(nodes[child] for child in children)
    start = TIC_TAC_TOE.position().cells
    assert (len(matches), matches[start], nodes[start]) == (5_478, 255_168, 549_946)


def test_connect_four_has_69_lines():
    assert len(set(CONNECT_FOUR.lines)) == 69


def test_a_win_with_the_last_empty_cell_is_a_win():
    position = tic_tac_toe("""
        X O X
        O X O
        O X .
    """)
    assert position.play(9).outcome == Outcome(1, "line", (0, 4, 8))


def test_a_full_board_without_a_line_is_a_draw():
    assert parse_position(CONNECT_FOUR, DRAWN).outcome == Outcome(None, "full")


def test_five_in_a_row_is_one_win():
    position = connect_four("""
        O O . O O . .
        X X . X X . .
    """)
    assert position.play(3).outcome == Outcome(1, "line", (35, 36, 37, 38, 39))


@pytest.mark.parametrize(
    ("moves", "line"),
    [("1212121", (14, 21, 28, 35)), ("4455667", (38, 39, 40, 41)), ("76655454414", (17, 25, 33, 41))],
)
def test_lines_at_the_edges_win(moves, line):
    assert parse_position(CONNECT_FOUR, moves).outcome == Outcome(1, "line", line)


def test_no_line_wraps_round_the_edge():
    position = connect_four("""
        . . . . . X X
        X X . O . O O
    """)
    assert position.outcome is None


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ("4444444", r"Ply 7 \(4\) is illegal: Column 4 is full"),
        ("408", r"Ply 2 \(0\) is illegal: A move is a column from 1 to 7"),
        ("12121212", "Ply 8 .* already over"),
        ("44x", r"Ply 3 \('x'\) is not a digit"),
        ("4\u0664", "Ply 2 .* is not a digit"),
        ("", "empty"),
    ],
)
def test_a_bad_move_string_names_the_ply(moves, message):
    with pytest.raises(BadInput, match=message):
        parse_position(CONNECT_FOUR, moves)


def test_an_unknown_game_is_answered_with_the_known_ones():
    with pytest.raises(BadInput, match="connect-four, tic-tac-toe"):
        game_named("chess")
