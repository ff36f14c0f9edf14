import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plyground_ai.analysis.tree.recorder import game_tree, typed_tree
from plyground_ai.analysis.tree.svg import tree_svg
from plyground_ai.analysis.tree.text import tree_text
from plyground_ai.bots.spec import parse_bot
from plyground_games import BadInput
from tests.boards import CONNECT_FOUR, TIC_TAC_TOE

ALPHABETA, MINIMAX = parse_bot("alphabeta"), parse_bot("minimax")
EXERCISE = "[[3,12,8],[2,4,6],[14,5,2]]"
subtrees = st.recursive(
    st.integers(-9, 9), lambda inner: st.lists(inner, min_size=1, max_size=4), max_leaves=30
)


def test_the_classic_exercise():
    assert tree_text(typed_tree(EXERCISE, ALPHABETA)).splitlines()[4:] == [
        "MAX 3 *  [α=-∞ β=+∞]",
        "├─ 1: MIN 3 *  [α=-∞ β=+∞]",
        "│  ├─ 1: leaf 3 *",
        "│  ├─ 2: leaf 12",
        "│  └─ 3: leaf 8",
        "├─ 2: MIN ≤ 2  [α=3 β=+∞]",
        "│  ├─ 1: leaf 2",
        "│  ├─ 2: pruned: 2 ≤ α=3, and MAX already has 3 elsewhere",
        "│  └─ 3: pruned: 2 ≤ α=3, and MAX already has 3 elsewhere",
        "└─ 3: MIN 2  [α=3 β=+∞]",
        "   ├─ 1: leaf 14",
        "   ├─ 2: leaf 5",
        "   └─ 3: leaf 2",
    ]


def test_a_deep_cut_off_quotes_the_value_that_caused_it():
    assert "pruned: 2 ≤ α=5" in tree_text(typed_tree("[[[3,5],[6,9]],[[1,2],[0,-1]]]", ALPHABETA))


def true_value(lists, best=max, worst=min):
    return best(true_value(child, worst, best) for child in lists) if isinstance(lists, list) else lists


@given(st.lists(subtrees, min_size=1, max_size=4), st.sampled_from([MINIMAX, ALPHABETA]))
def test_everything_that_a_tree_claims_is_true(lists, bot):
    def check(node, part):
        truth = true_value(part) if node.level == "max" else true_value(part, min, max)
        if not node.pruned:
            assert {
                "exact": truth == node.value,
                "at_most": truth <= node.value,
                "at_least": truth >= node.value,
            }[node.bound]
        if node.chosen:
            assert (node.bound, node.value) == ("exact", tree.value)
        for child in node.children:
            check(child, part[child.move - 1])

    tree = typed_tree(json.dumps(lists), bot, size=5000)
    assert tree.value == true_value(lists)
    assert bot is ALPHABETA or tree.pruned == 0
    check(tree.root, lists)


@pytest.mark.parametrize("size", [1, 30, 100, 5000])
def test_a_folded_tree_keeps_to_its_size_and_accounts_for_every_node(size):
    tree = game_tree(TIC_TAC_TOE.position([5]), ALPHABETA, size)
    shown = list(tree.root.walk())
    assert len(shown) <= size
    assert sum(not node.pruned for node in shown) + tree.folded == tree.nodes == 378
    assert ("Folded to" in tree_text(tree)) == (size < 5000)


def test_the_chosen_line_is_unfolded_first():
    tree = game_tree(CONNECT_FOUR.position(), parse_bot("alphabeta:ply=4"), size=29)
    assert tuple(node.move for node in tree.root.walk() if node.chosen)[1:] == tree.line
    assert len(tree.line) == 4


def test_the_picture_has_a_shape_for_each_node_and_the_reasons():
    svg = ElementTree.fromstring(tree_svg(typed_tree(EXERCISE, ALPHABETA)))
    shapes = [shape.get("class") for shape in svg.findall("{*}polygon")]
    assert (len(shapes), shapes.count("min"), shapes.count("pruned")) == (13, 3, 2)
    assert "MAX already has 3" in "".join(svg.itertext())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[3,12],[2,4]", "at character 14"),
        ("[[3],[]]", r"not '\[\]'"),
        ("[true]", "not 'true'"),
        ("[NaN]", "not 'NaN'"),
        ("[1e400]", "A leaf is a number"),
        ("[" * 22 + "1" + "]" * 22, "20 levels"),
        ("[" * 5000, "20 levels"),
        ("[" + "1," * 6000 + "1]", "10,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_typed_tree_is_explained(text, message):
    with pytest.raises(BadInput, match=message):
        typed_tree(text, ALPHABETA)


@pytest.mark.parametrize(
    ("bot", "message"),
    [("random", "minimax or alphabeta"), ("minimax:time=1", "to a ply"), ("minimax:ply=40", "Lower the ply")],
)
def test_a_tree_that_cannot_be_drawn_is_refused(bot, message):
    with pytest.raises(BadInput, match=message):
        game_tree(CONNECT_FOUR.position(), parse_bot(bot), max_nodes=100)
