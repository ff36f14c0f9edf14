"""The bitboards agree with the rules."""

import numba
import pytest

from plyground_ai.kernels.bitboard import lowest
from plyground_ai.kernels.board import UNIT
from plyground_ai.kernels.boards import board_of
from plyground_ai.kernels.grid import BOTTOM, above
from plyground_ai.kernels.intrinsics import popcount
from tests.boards import CONNECT_FOUR, random_positions, unfinished_tic_tac_toe_positions


@pytest.fixture(scope="module", params=["tic-tac-toe", "connect-four"])
def positions(request):
    if request.param == "tic-tac-toe":
        return unfinished_tic_tac_toe_positions()
    return random_positions(CONNECT_FOUR, 600, range(42))


def wins(position, move):
    outcome = position.play(move).outcome
    return bool(outcome and outcome.winner)


def test_playable_winning_and_safe_cells_are_those_of_the_rules(positions):
    for position in positions:
        board = board_of(position)
        assert board.playable() == sum(map(board.cell, position.legal))
        assert board.winning() == sum(board.cell(move) for move in position.legal if wins(position, move))
        if not board.winning():
            replies = {move: position.play(move) for move in position.legal}
            safe = [
                move
                for move, after in replies.items()
                if not any(wins(after, reply) for reply in after.legal)
            ]
            assert board.safe() == sum(map(board.cell, safe))


def test_keys_tell_positions_apart(positions):
    assert len({board_of(position).key() for position in positions}) == len(
        {each.cells for each in positions}
    )


def test_no_guess_looks_like_a_proof(positions):
    assert all(abs(board_of(position).evaluate()) < UNIT for position in positions)


def test_mirror_images_are_worth_the_same():
    for position in random_positions(CONNECT_FOUR, 200, range(42)):
        mirrored = CONNECT_FOUR.position(8 - move for move in position.moves)
        assert board_of(position).evaluate() == board_of(mirrored).evaluate()


def test_above_stays_in_its_column():
    assert above(0b001010 << 7) == 0b111100 << 7
    assert above(lowest(BOTTOM)) == 0b111110
    assert above(0) == 0


@numba.njit
def sequences(board, length):
    if length == 1:
        return popcount(board.playable())
    total, cells = 0, board.playable() & ~board.winning()
    while cells:
        total += sequences(board.play(lowest(cells)), length - 1)
        cells ^= lowest(cells)
    return total


def test_move_counts_are_the_known_ones():
    start = board_of(CONNECT_FOUR.position())
    assert [sequences(start, length) for length in (8, 9, 10)] == [5_673_234, 39_394_572, 268_031_646]
