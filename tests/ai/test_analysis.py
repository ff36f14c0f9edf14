import pytest

from plyground_ai import analyze
from plyground_games import Lesson, parse_position
from plyground_games.scores import moves_to_win
from tests.boards import CONNECT_FOUR, TIC_TAC_TOE, random_positions


def plies(game, moves):
    return analyze(parse_position(game, moves)).plies


def test_values_are_in_words_that_count_the_winners_moves():
    (opening,) = plies(CONNECT_FOUR, "start")
    assert (opening.move, opening.mark, opening.best) == (None, None, (4,))
    assert [opening.words[move] for move in (1, 3, 4)] == ["loses in 20 moves", "draws", "wins in 21 moves"]
    *_, last = plies(CONNECT_FOUR, "1212121")
    assert (last.ply, last.words[1], last.words[3]) == (7, "wins now", "loses in 1 move")


def test_moves_are_marked_by_what_they_changed():
    marks = [ply.mark for ply in plies(TIC_TAC_TOE, "5213")]
    assert marks == ["best", "blunder", "best", "faster_loss", None]
    assert plies(TIC_TAC_TOE, "52134")[4].mark == "slower"


def test_a_distant_loss_is_a_blunder_but_no_lesson():
    first, _ = plies(CONNECT_FOUR, "1")
    assert (first.mark, first.lesson) == ("blunder", None)


def test_an_open_three_that_was_allowed_is_shown_with_a_natural_defence():
    lesson = plies(CONNECT_FOUR, "4455")[3].lesson
    assert lesson == Lesson("allowed_win", (5, 3, 2, 6))


def test_a_missed_win_is_shown():
    assert plies(TIC_TAC_TOE, "52134")[4].lesson == Lesson("missed_win", (9,))


@pytest.mark.parametrize(("game", "lengths"), [(TIC_TAC_TOE, range(4, 8)), (CONNECT_FOUR, range(14, 24))])
def test_every_lessons_line_is_legal_and_ends_in_the_win_that_it_names(game, lengths):
    seen = 0
    for end in random_positions(game, 6, lengths):
        for ply in analyze(end).plies:
            if ply.lesson:
                before = game.position(end.moves[: ply.ply - 1])
                won = game.position(before.moves + ply.lesson.line)
                assert (won.outcome.winner == before.turn) == (ply.lesson.kind == "missed_win")
                assert (
                    (len(ply.lesson.line) + 1) // 2
                    == moves_to_win(before, ply.scores[ply.lesson.line[0]])
                    <= 4
                )
                seen += 1
    assert seen
