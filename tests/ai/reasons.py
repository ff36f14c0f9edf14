"""Holding a coach's reason to the rules, with a plain search that shares no code with it."""

from plyground_ai import choose
from plyground_games.scores import moves_to_win, sign


def winning_moves(position):
    return {move for move in position.legal if (end := position.play(move).outcome) and end.winner}


def check_reason(before, ply):
    reason, game, played = ply.reason, before.game, before.play(ply.move)
    shown = game.position(before.moves + reason.moves)
    assert reason.cells
    assert ply.move not in ply.good
    assert reason.better in ply.good
    for cell, line in zip(reason.cells, reason.lines, strict=True):
        assert tuple(line) in game.lines
        assert [shown.cells[each] for each in line] == [0 if each == cell else reason.seat for each in line]
    is_missed = reason.seat == before.turn
    assert reason.moves[:1] == ((reason.better,) * (reason.length > 1) if is_missed else (ply.move,))
    if reason.length > 4:
        assert sign(ply.scores[reason.moves[0]]) == (1 if is_missed else -1)
        assert (game.rows - reason.cells[0] // game.columns) % 2 == reason.seat % 2
        return
    start = before if is_missed else played
    proof = choose(f"alphabeta:ply={2 * reason.length}", start)
    assert (proof.exact, proof.score > 0, moves_to_win(start, proof.score)) == (True, True, reason.length)
    wins = {game.move_for(cell) for cell in reason.cells}
    if reason.length > 1:
        assert all(winning_moves(shown.play(move)) & wins for move in shown.legal)
    elif reason.kind == "missed_win":
        assert wins <= winning_moves(before)
    else:
        assert wins <= winning_moves(played)
        assert (reason.kind == "uncovered_cell") == (
            reason.cells == (played.last_cell - game.columns,) and game.falls
        )
