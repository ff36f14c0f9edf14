"""What every game must do. A new game gets these tests by having its move counts here."""

import pickle
import random
from collections import Counter

import numpy as np
import pytest

from plyground_games import IllegalMove, format_moves, game_named, parse_position
from tests.third_game import TakeAway

# The number of move sequences of length 1, 2, 3... A finished match has no next move.
# The bitboards, being faster, are taken two plies further in tests/ai/test_boards.py.
SEQUENCES = {
    "tic-tac-toe": [9, 72, 504, 3_024, 15_120, 54_720, 148_176, 200_448, 127_872],
    "connect-four": [7, 49, 343, 2_401, 16_807, 117_649, 823_536, 5_673_234],
    "take-away": [3, 9, 27],
    "connect-four:columns=12,line=5,rows=3": [12, 144, 1_728, 20_724],
    "tic-tac-toe:columns=4,rows=5": [20, 380, 6_840],
}


@pytest.fixture(
    params=[*(game_named(name) for name in SEQUENCES if name != "take-away"), TakeAway()],
    ids=lambda game: game.name,
)
def game(request):
    return request.param


def playthroughs(game, count=100):
    rng = random.Random(1)
    for _ in range(count):
        line = [game.position()]
        while line[-1].legal:
            line.append(line[-1].play(rng.choice(line[-1].legal)))
        yield line


def test_move_counts_are_the_known_ones(game):
    level, ways, counts = [game.position()], Counter({game.position().cells: 1}), []
    while True:
        counts.append(sum(ways[position.cells] * len(position.legal) for position in level))
        if len(counts) == len(SEQUENCES[game.name]):
            break
        following, following_ways = {}, Counter()
        for position in level:
            for after in map(position.play, position.legal):
                following[after.cells] = after
                following_ways[after.cells] += ways[position.cells]
        level, ways = following.values(), following_ways
    assert counts == SEQUENCES[game.name]


def test_seats_alternate_until_an_outcome_ends_the_match(game):
    for line in playthroughs(game):
        assert [position.turn for position in line] == [1 + ply % 2 for ply in range(len(line))]
        assert [bool(position.outcome) for position in line] == [False] * (len(line) - 1) + [True]
        assert len(line[-1].moves) <= game.max_plies


def test_exactly_the_legal_moves_can_be_played(game):
    for line in playthroughs(game, 20):
        for position in line:
            assert list(position.legal) == sorted(position.legal)
            for move in set(range(-1, 12)) - set(position.legal):
                with pytest.raises(IllegalMove):
                    position.play(move)


@pytest.mark.parametrize("move", [True, 1.0, "1", None])
def test_a_move_is_an_integer(game, move):
    with pytest.raises(IllegalMove):
        game.position().play(move)


def test_a_numpy_integer_is_a_move(game):
    (move,) = game.position().play(np.int64(2)).moves
    assert (move, type(move)) == (2, int)


def test_the_last_cell_and_the_winning_line_belong_to_who_moved(game):
    for *_, before, end in playthroughs(game):
        assert (before.cells[end.last_cell], end.cells[end.last_cell]) == (0, before.turn)
        assert all(end.cells[cell] == end.outcome.winner for cell in end.outcome.line)


def test_a_position_survives_notation_and_the_trip_to_a_worker(game):
    for position in next(playthroughs(game)):
        assert parse_position(game, format_moves(position.moves, game)) == position
        assert pickle.loads(pickle.dumps(position)) == position
        assert sum(position.rows, ()) == position.cells
