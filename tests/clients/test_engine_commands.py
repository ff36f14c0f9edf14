import json

import pytest

from plyground_clients.cli import run
from tests.processes import plyground, plyground_async
from tests.wire import pair, play


def test_solve_prints_moves_and_score(capsys):
    assert run(["solve", "connect-four", "start"]) == 0
    assert run(["solve", "tic-tac-toe", "52"]) == 0
    assert capsys.readouterr().out == "start 1\n52 2\n"


def test_a_win_whose_length_is_a_bound_is_not_called_exact(capsys):
    command = [
        "move",
        "tic-tac-toe:columns=15,line=5,rows=15",
        "e7,c13,i7,d7,e8,e11,e6,e5,g9,e9",
        "--bot",
        "expert",
    ]
    assert run(command) == 0
    assert "a proven win within 4 moves" in capsys.readouterr().out
    assert run([*command, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["bounded"] is True


def test_a_cold_batch_repeats_its_node_counts_and_survives_a_bad_line():
    lines = "44444433333355 1\n4444444\n44444433333355\n"
    result = plyground("solve", "connect-four", "-", "--no-book", "--cold", "--json", stdin=lines)
    first, again = map(json.loads, result.stdout.splitlines())
    assert list(first) == ["moves", "score", "nodes", "seconds"]
    assert (first["score"], first["nodes"]) == (again["score"], again["nodes"])
    assert result.returncode == 2
    assert "Line 2: Ply 7 (4)" in result.stderr


@pytest.mark.parametrize(
    ("name", "start"), [("tree.svg", "<svg"), ("tree.JSON", "{"), ("tree.txt", "Tic-tac-toe")]
)
def test_a_trees_format_follows_its_file(tmp_path, name, start):
    assert run(["tree", "tic-tac-toe", "5", "--out", str(tmp_path / name)]) == 0
    assert (tmp_path / name).read_text("utf-8").startswith(start)


def test_the_best_line_of_a_typed_tree_has_its_names(capsys):
    assert run(["tree", "A[B[2, 4], C[x=5, 7]]"]) == 0
    assert "Value 5, by the line C x." in capsys.readouterr().out


def test_a_typed_tree_as_json(capsys):
    assert run(["tree", "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]", "--json"]) == 0
    tree = json.loads(capsys.readouterr().out)
    assert (tree["value"], tree["line"], tree["nodes"], tree["pruned"]) == (3, [1, 1], 11, 2)
    assert [child["pruned"] for child in tree["root"]["children"][1]["children"]] == [False, True, True]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("tree tic-tac-toe", "Give the moves"),
        ("tree [1] --out tree.png", "Cannot tell the format"),
        ("tree [1] --out nowhere/tree.svg", "Cannot write"),
        ("tree [1, 2]", "put it in quotes"),
        ("analyze 4453", "both a game and its moves"),
        ("analyze connect-four 4444444", "Ply 7"),
    ],
)
def test_bad_input_is_explained(capsys, command, message):
    assert run(command.split()) == 2
    assert message in capsys.readouterr().err


def test_analyze_marks_the_moves_and_shows_the_refutation(capsys):
    assert run(["analyze", "connect-four", "4455"]) == 0
    out = capsys.readouterr().out
    assert "?? 5 loses in 2 moves" in out
    assert "there is a double threat, in columns 2 and 6" in out
    assert "The line: O 5, X 3, O 2, X 6." in out


@pytest.mark.parametrize("remote", [False, True])
async def test_a_stored_match_is_analysed_once_it_is_over(start_server, visit, remote):
    server = await start_server(workers=remote)
    ann, bob = await visit(server, name="ann"), await visit(server, name="bob")
    state = await play(await pair(ann, bob, "tic-tac-toe"), ann, bob, "5213")
    command = ["analyze", state["match"], *(["--server", server.url] if remote else [])]
    assert "still in play" in (await plyground_async(*command)).stderr
    await play(state, ann, bob, "9")
    assert "bob (O) allowed a win" in (await plyground_async(*command)).stdout


def test_the_terminal_tells_the_story_and_who_wins_a_diagram(cli):
    assert (
        "Yellow could have held out longer at ply 8" in cli("analyze", "connect-four", "414441537663735").out
    )
    drawn = cli("analyze", "connect-four", "X......\nO......\nO......\nO.XX...")
    assert ("O moved first" in drawn.err, "Red is to move" in drawn.out) == (True, True)


def test_squares_of_a_large_board_have_names(cli):
    game = "tic-tac-toe:columns=15,line=5,rows=15"
    assert "play 53 = h12" in cli("move", game, "h8,h7,h9,a1,h10,a2,h11,a3", "--bot", "alphabeta:ply=1").out
    assert "Square h8 is taken" in cli("move", game, "h8 H8").err
