"""The search for threats on large boards, against the plain search."""

import json
import random
from itertools import combinations

import pytest

from benchmarks import threat_bot
from plyground_ai import BadBot, analyze, choose
from plyground_ai.deadline import NEVER
from plyground_ai.kernels.threats import patterns, search
from plyground_ai.search.threats import ThreatSearch
from plyground_games import game_named, parse_position
from plyground_games.scores import moves_to_win
from tests.boards import CONNECT_FOUR, random_positions

GOMOKU = game_named("tic-tac-toe:columns=15,line=5,rows=15")
NODES = 20_000
CHAIN = "h8 a1 i8 j8 g8 a15 g9 o1 h10 o15 e6 c1"


def plain_score(position, ply):
    """Return the score if the plain search proves a win or a loss within so many plies, and otherwise 0."""
    if position.outcome:
        return -1 if position.outcome.winner else 0
    choice = choose(f"alphabeta:ply={ply}", position)
    return choice.score if choice.exact else 0


@pytest.mark.parametrize(
    ("board", "plies"),
    [
        ("columns=7,line=5,rows=7", range(18, 28)),
        ("columns=8,line=4,rows=5", range(6, 16)),
        ("columns=8,line=6,rows=8", range(30, 38)),
    ],
)
def test_every_proof_holds_and_no_short_win_is_missed(board, plies):
    lengths = set()
    for position in random_positions(game_named(f"tic-tac-toe:{board}"), 80, plies):
        win, loss = ThreatSearch(position).win(NODES), ThreatSearch(position).loss(NODES)
        assert not (win and loss)
        if win and win.plies <= 7:
            assert plain_score(position.play(win.move), max(1, win.plies - 1)) < 0, position
            lengths.add(win.plies)
        if loss and loss.plies <= 6:
            assert plain_score(position, loss.plies) < 0, position
        assert win or plain_score(position, 3) <= 0, position
    assert lengths >= {1, 3, 5}


def test_a_long_proof_wins_in_time_against_the_best_defence():
    played = 0
    for position in random_positions(game_named("tic-tac-toe:columns=9,line=5,rows=9"), 60, range(20, 30)):
        if (win := ThreatSearch(position).win(NODES)) and win.plies > 7:
            end = position
            while not end.outcome:
                end = end.play(choose("alphabeta:threats=true,ply=4,seed=1", end).move)
            assert end.outcome.winner == position.turn
            played += 1
    assert played >= 3


def test_a_forced_win_is_found_when_it_begins():
    position = parse_position(GOMOKU, CHAIN)
    choice = choose("alphabeta:threats=true,ply=2", position)
    assert (choice.exact, choice.score > 0, plain_score(position, 3)) == (True, True, 0)
    assert moves_to_win(position, int(choice.score)) > 2
    wasted = analyze(position.play(GOMOKU.highest_move - 7), cap_s=30).plies[-2]
    assert max(wasted.scores.values()) > 0


@pytest.mark.parametrize("seed", range(8))
def test_the_second_player_holds_the_opening_against_a_bot_that_seeks_fours(seed):
    random.seed(seed)
    position = GOMOKU.position()
    while not position.outcome:
        if position.turn == 1:
            position = position.play(threat_bot.choose(position))
            continue
        choice = choose(f"alphabeta:threats=true,ply=6,seed={seed}", position)
        assert choice.score > -0.99, position
        position = position.play(choice.move)
    assert position.outcome.winner == 2


def test_the_evaluation_is_the_sum_of_the_weights_after_any_search():
    weights = {
        name: dict(zip(patterns.TERMS, each, strict=True))
        for name, each in json.loads(patterns.WEIGHTS_FILE.read_text()).items()
    }

    def worth(name, pattern):
        shapes = sorted(patterns.PATTERNS[pattern].tolist())
        return sum(weights[name].get(term, 0) for size in (1, 2) for term in combinations(shapes, size))

    for position in random_positions(game_named("tic-tac-toe:columns=9,line=5,rows=8"), 10, range(4, 16)):
        searcher = ThreatSearch(position)
        expected = [worth("moving", own) - worth("waiting", other) for own, other in searcher.patterns()]
        searcher.choose(position.legal, 3, NEVER)
        rounding = len(expected)
        assert search.evaluate(searcher.work.address) == pytest.approx(sum(expected), abs=rounding)


def test_the_quickest_forcing_win_is_taken_and_not_the_first_that_is_found():
    position = parse_position(GOMOKU, "m3 m8 h6 j9 j8 m6 k9 i7 h8 i8 m5 k6 i9")
    choice = choose("expert:seed=1", position)
    assert moves_to_win(position, int(choice.score)) == 4
    assert plain_score(position.play(choice.move), 6) == -choice.score


def test_a_win_that_a_quiet_move_would_hasten_is_only_a_bound():
    position = parse_position(GOMOKU, "a11 c11 c15 e13 d12 d10 b12 f10 e12 c12 e10 f12 c9 f11 f9")
    choice, after_the_quiet_move = choose("expert:seed=1", position), position.play(37)
    assert choice.bounded
    assert 0 < choice.score <= -plain_score(after_the_quiet_move, 6)


def test_a_proven_score_is_the_true_one_or_says_that_it_is_a_bound():
    kinds = set()
    for position in random_positions(game_named("tic-tac-toe:columns=7,line=5,rows=7"), 80, range(18, 28)):
        choice = choose("alphabeta:threats=true,ply=3", position)
        if choice.exact and moves_to_win(position, int(choice.score)) <= 3:
            true = plain_score(position, 6)
            assert true / choice.score >= 1 if choice.bounded else true == choice.score, position
            kinds.add((choice.bounded, choice.score > 0))
        elif choice.exact:
            assert choice.bounded
    assert len(kinds) == 4


def test_a_side_that_has_lost_still_blocks_one_end_of_an_open_four():
    position = parse_position(GOMOKU, "b1 h8 c1 o15 d1 h12 e1")
    assert {GOMOKU.move_name(choose(f"expert:seed={seed}", position).move) for seed in range(5)} <= {
        "a1",
        "f1",
    }


@pytest.mark.parametrize("bot", ["perfect", "alphabeta:threats=true,ply=40"])
def test_only_a_search_that_was_cut_short_is_capped(bot):
    block = choose(bot, parse_position(GOMOKU, "h8 g8 i8 a1 j8 a15 k8"), cap_s=60)
    assert (GOMOKU.move_name(block.move), block.capped) == ("l8", False)
    assert choose(bot, parse_position(GOMOKU, "h8 g7"), cap_s=0.05).capped


def test_a_proof_is_not_forgotten_while_blocking_a_four():
    blocks = 0
    for position in random_positions(game_named("tic-tac-toe:columns=9,line=5,rows=9"), 60, range(20, 30)):
        if not ((win := ThreatSearch(position).win(2000)) and win.plies > 7):
            continue
        after = position.play(win.move)
        for answered in map(after.play, after.legal):
            if answered.game.threats(answered.cells, after.turn):
                choice = choose("perfect", answered)
                assert (choice.exact, choice.score > 0) == (True, True), answered
                blocks += 1
    assert blocks >= 5


def test_threats_are_refused_where_they_mean_nothing():
    with pytest.raises(BadBot, match="over 36 squares"):
        choose("alphabeta:threats=true", CONNECT_FOUR.position())
    with pytest.raises(BadBot, match="search of its own"):
        choose("alphabeta:threats=true,textbook=true", GOMOKU.position())


def test_a_move_from_a_proved_win_to_a_proved_loss_is_a_blunder():
    moves = "113,110,98,83,158,116,143,128,173,141,188,203,159,142,156,157,172,140,204,220,138"
    ply = analyze(parse_position(GOMOKU, f"{moves},125,95,97,111,127,112,126,129,124"), cap_s=30).plies[20]
    assert (max(ply.scores.values()) > 0, ply.scores[ply.move] < 0, ply.mark) == (True, True, "blunder")
