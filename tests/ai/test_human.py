import json
import math
from collections import Counter

import numpy as np
import pytest

from benchmarks.reference import human_records
from plyground_ai import BadBot, analyze, choose
from plyground_ai.bots.levels import LEVELS
from plyground_ai.features import FEATURES
from plyground_ai.human import fitting
from plyground_ai.human.gamble import gamblers_odds, payoff
from plyground_ai.human.model import model_for, read_model
from plyground_ai.human.predictor import Predictor
from plyground_ai.kernels.boards import board_of, last_cell_of
from plyground_ai.kernels.human.predict import MAX_FEATURES, features
from plyground_games import GAMES, BadInput, parse_position
from plyground_games.formats.fitting_csv import MatchWithMovers
from tests.boards import CONNECT_FOUR, TIC_TAC_TOE, connect_four, random_positions
from tests.reference import needs_reference_data
from tests.third_game import TakeAway

both_games = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
THREE_IN_A_ROW = """
    O O . . . . .
    X X X . . . .
"""


def features_of(position, move):
    board = board_of(position)
    return features(board, board.cell(move), last_cell_of(position))


def self_play(game, bot, matches):
    for seed in range(matches):
        position = game.position()
        while not position.outcome:
            position = position.play(choose(f"{bot}seed={seed}", position).move)
        yield MatchWithMovers(position, ("",) * len(position.moves))


def test_traits_say_what_a_move_does():
    assert features_of(connect_four(THREE_IN_A_ROW), 4).blocks == 1
    open_two = parse_position(CONNECT_FOUR, "445")
    assert [features_of(open_two, move).allows_double_threat for move in (3, 4, 6)] == [0, 1, 0]
    assert features_of(open_two.play(5), 3).makes_double_threat == 1
    corners = parse_position(TIC_TAC_TOE, "159")
    assert [features_of(corners, move).allows_double_threat for move in (2, 3)] == [0, 1]


@both_games
def test_the_compiled_model_is_the_one_that_is_fitted(game):
    assert len(FEATURES[game.name]) <= MAX_FEATURES
    people, positions = model_for(game).people(), random_positions(game, 60, range(game.max_plies - 1))
    choices = fitting.Choices.of(game, [fitting.Decision(0, "", each, each.legal[0]) for each in positions])
    for position, row, seen in zip(
        positions, fitting.probabilities(game, people, choices), choices.features, strict=True
    ):
        expected = {move: pytest.approx(row[move - 1], abs=1e-6) for move in position.legal}
        assert Predictor(game, people).probabilities(position) == expected
        assert tuple(seen[position.legal[0] - 1]) == features_of(position, position.legal[0])


def test_the_human_bot_draws_from_its_probabilities():
    position = connect_four(THREE_IN_A_ROW)
    chances = choose("human:level=casual", position).probabilities
    drawn = Counter(choose(f"human:level=casual,seed={seed}", position).move for seed in range(2000))
    assert math.isclose(sum(chances.values()), 1)
    assert {move: count / 2000 for move, count in drawn.items()} == pytest.approx(chances, abs=0.03)


def test_regulars_block_more_often_than_casual_players():
    bots = ["human:level=casual", "human", "human:level=regular"]
    casual, everyone, regular = (choose(bot, connect_four(THREE_IN_A_ROW)).probabilities[4] for bot in bots)
    assert 0.4 < casual < everyone < regular < 1


def test_fitting_recovers_the_model_that_made_the_moves():
    decisions = fitting.decisions_in(self_play(TIC_TAC_TOE, "human:", 1500))
    choices = fitting.Choices.of(TIC_TAC_TOE, decisions)
    fitted = fitting.fit_model(TIC_TAC_TOE, choices, fitting.accounts_of(decisions))
    ours, theirs = (
        fitting.probabilities(TIC_TAC_TOE, each.people(), choices)
        for each in (fitted, model_for(TIC_TAC_TOE))
    )
    assert np.abs(ours - theirs).sum(axis=1).mean() < 0.04
    assert list(fitted.levels) == ["all"]


def test_too_little_data_is_a_clear_message():
    decisions = fitting.decisions_in(self_play(TIC_TAC_TOE, "random:", 3))
    with pytest.raises(BadInput, match=f"at least 500 moves .* there are {len(decisions)}"):
        fitting.fit_model(
            TIC_TAC_TOE, fitting.Choices.of(TIC_TAC_TOE, decisions), fitting.accounts_of(decisions)
        )


@needs_reference_data
@both_games
def test_the_shipped_weights_are_what_fit_makes(game):
    decisions = fitting.decisions_in(human_records(game))
    fitted = fitting.fit_model(game, fitting.Choices.of(game, decisions), fitting.accounts_of(decisions))
    assert fitted.levels.keys() == model_for(game).levels.keys()
    assert fitted.mixture == pytest.approx(model_for(game).mixture, abs=0.011)
    for level, level_model in fitted.levels.items():
        assert level_model.weights == pytest.approx(model_for(game).level_model(level).weights, abs=0.02)


def model_file(folder, **changes):
    model = {
        "format": 1,
        "game": "connect-four",
        "levels": {"all": {"lapse": 0, "weights": {"rightwards": 30}}},
    }
    (folder / "model.json").write_text(json.dumps(model | changes))
    return folder / "model.json"


def test_a_person_of_unknown_level_is_a_mixture_of_the_levels():
    position, mixture = connect_four(THREE_IN_A_ROW), model_for(CONNECT_FOUR).mixture
    blocks = {level: choose(f"human:level={level}", position).probabilities[4] for level in mixture}
    assert list(mixture) == ["casual", "regular"]
    assert choose("human", position).probabilities[4] == pytest.approx(
        sum(mixture[level] * blocks[level] for level in mixture), abs=1e-5
    )


def test_a_bot_can_use_a_model_of_ones_own_in_format_1(tmp_path):
    assert choose(f"human:model={model_file(tmp_path)}", CONNECT_FOUR.position()).move == 7
    assert choose(f"human:level=casual,model={model_file(tmp_path)}", CONNECT_FOUR.position()).move == 7
    assert choose("beginner", CONNECT_FOUR.position(), models=[read_model(model_file(tmp_path))]).move == 7


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 3, "levels": 7}, "newer"),
        ({"format": 2, "mixture": {"casual": 0.5}}, "add up to 1"),
        ({"game": "tic-tac-toe"}, "no feature of tic-tac-toe"),
        ({"game": "tic-tac-toe", "levels": {"all": {"lapse": 1, "weights": {}}}}, "not for connect-four"),
        ({"levels": {}}, "lacks the level"),
        ({"levels": {"all": {"lapse": 2, "weights": {}}}}, "lapse"),
    ],
)
def test_a_bad_model_is_explained(tmp_path, changes, message):
    with pytest.raises(BadBot, match=message):
        choose(f"human:model={model_file(tmp_path, **changes)}", CONNECT_FOUR.position())


@pytest.mark.parametrize("bot", ["human", "beginner", "alphabeta:gamble=0.5"])
def test_a_game_with_no_model_is_refused(bot):
    with pytest.raises(BadBot, match="model of how people play"):
        choose(bot, TakeAway().position())


@pytest.mark.parametrize("kind", ["minimax", "alphabeta", "perfect"])
def test_a_gamble_of_zero_is_exactly_the_plain_bot(kind):
    for position in random_positions(CONNECT_FOUR, 30, range(14, 30)):
        plain, zero = choose(f"{kind}:seed=1", position), choose(f"{kind}:seed=1,gamble=0", position)
        assert (zero.move, zero.score, zero.gamble) == (plain.move, plain.score, False)


def test_a_bot_gambles_as_often_as_it_is_told_and_is_otherwise_plain():
    position, gambles = parse_position(CONNECT_FOUR, "4453"), []
    for seed in range(600):
        choice = choose(f"alphabeta:ply=2,gamble=0.3,seed={seed}", position)
        assert choice.ply == 2
        if choice.gamble:
            gambles.append(choice.move)
        else:
            assert choice.move == choose(f"alphabeta:ply=2,seed={seed}", position).move
    assert len(gambles) / 600 == pytest.approx(0.3, abs=0.05)
    assert len(set(gambles)) > 3


def test_a_gambler_leans_to_moves_whose_natural_reply_loses():
    position = parse_position(CONNECT_FOUR, "44")
    predictor = Predictor(CONNECT_FOUR, model_for(CONNECT_FOUR).people())
    assert payoff(position.play(5), predictor) > 0.2 > payoff(position.play(4), predictor)
    odds, natural = gamblers_odds(position, predictor), predictor.probabilities(position)
    assert odds[5] / odds[4] > 1.5 * natural[5] / natural[4]


def test_analysis_gives_the_chance_that_a_person_goes_wrong():
    *_, reply, after_the_blunder, lost = analyze(parse_position(TIC_TAC_TOE, "521")).plies
    chances = choose("human", TIC_TAC_TOE.position([5])).probabilities
    assert reply.error_chance == pytest.approx(sum(chances[edge] for edge in (2, 4, 6, 8)), abs=0.001)
    assert (reply.tricky, after_the_blunder.tricky, lost.error_chance) == (False, False, 0)
    plies = analyze(parse_position(CONNECT_FOUR, "454555343672727733")).plies
    assert {(ply.tricky, ply.error_chance >= 0.5) for ply in plies} == {(True, True), (False, False)}


@both_games
@pytest.mark.parametrize("level", LEVELS)
def test_a_level_is_its_bot_with_the_seed_passed_on(game, level):
    bot = LEVELS[level][game.name]
    for position in random_positions(game, 5, range(5)):
        assert (
            choose(f"{level}:seed=4", position).move
            == choose(f"{bot}{',' if ':' in bot else ':'}seed=4", position).move
        )
