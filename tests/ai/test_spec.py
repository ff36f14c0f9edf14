import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyground_ai.bots.spec import BotSpec, parse_bot
from plyground_ai.errors import BadBot


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("random", "random"),
        ("alphabeta:time=2.0,ply=08", "alphabeta:ply=8,time=2"),
        (" minimax: seed = -1 , time=.5", "minimax:seed=-1,time=0.5"),
        ('alphabeta:ply="4",name="Deep, \\"Blue\\""', 'alphabeta:name="Deep, \\"Blue\\"",ply=4'),
    ],
)
def test_a_spec_has_one_spelling(typed, kept):
    assert str(parse_bot(typed)) == kept


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("stockfish", "no bot 'stockfish'"),
        ("", "no bot ''"),
        ("alphabeta:depth=3", "no option 'depth'"),
        ("random:ply=3", "no option 'ply'"),
        ("alphabeta:ply=3,ply=4", "given twice"),
        ("alphabeta:ply=0", "from 1 to 1000"),
        ("alphabeta:ply=2.5", "whole number"),
        ("alphabeta:time=nan", "seconds"),
        ("alphabeta:time=inf", "seconds"),
        ("alphabeta:8", "key=value"),
        ("alphabeta:ply=1,", "key=value"),
        ('random:name="open', "key=value"),
        ('random:name="\\u001b[2J"', "printable"),
        ("random:name=" + "x" * 2000, "at most 1000"),
    ],
)
def test_a_bad_spec_says_what_is_wrong(text, message):
    with pytest.raises(BadBot, match=message):
        parse_bot(text)


@given(st.text(min_size=1, max_size=40).filter(lambda name: name.isprintable() and name == name.strip()))
def test_any_label_survives_spelling(name):
    spec = BotSpec("random", name=name, seed=1)
    assert parse_bot(str(spec)) == spec
