import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyground_games import GAMES, Game, parse_position
from plyground_games.symmetry import keyed_choices
from tests.boards import CONNECT_FOUR, TIC_TAC_TOE


def key(game, moves):
    return next(iter(keyed_choices(parse_position(game, moves))))[0]


def test_transpositions_and_mirror_images_share_a_key_and_nothing_else_does():
    assert key(CONNECT_FOUR, "1435") == key(CONNECT_FOUR, "3514") == key(CONNECT_FOUR, "7453")
    assert key(CONNECT_FOUR, "1435") != key(CONNECT_FOUR, "4153")


def test_tic_tac_toe_has_its_known_627_unfinished_positions():
    keys, layer = set(), [TIC_TAC_TOE.position()]
    while layer:
        keys |= {each for position in layer for each, _ in keyed_choices(position)}
        layer = list(
            {(after := each.play(move)).cells: after for each in layer for move in each.legal}.values()
        )
    assert len(keys) == 627


def test_moves_that_symmetry_makes_alike_are_grouped():
    assert list(keyed_choices(CONNECT_FOUR.position([4])).values()) == [[1, 7], [2, 6], [3, 5], [4]]
    assert list(keyed_choices(TIC_TAC_TOE.position()).values()) == [[1, 3, 7, 9], [2, 4, 6, 8], [5]]


def test_the_stored_keys_do_not_change():
    assert [key(CONNECT_FOUR, "4453").hex(), key(TIC_TAC_TOE, "51").hex()] == [
        "868803178870b72c631e3c",
        "d41300f5",
    ]


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
@given(moves=st.lists(st.integers(0, 9), max_size=20))
def test_the_short_way_to_a_position_agrees_with_the_long(game, moves):
    def outcome(position):
        try:
            return position(game, moves)
        except ValueError as error:
            return str(error)

    assert outcome(type(game).position) == outcome(Game.position)
