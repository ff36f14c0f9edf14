"""An analysis as a table of exact values, and then the mistakes worth looking at."""

from rich.text import Text

from plyground_clients.terminal.board import board_text
from plyground_clients.terminal.text import COLOURS, MARKS, console, heading, name_of, status_text
from plyground_games import Analysis, Game, PlyAnalysis, Position, format_moves, game_named
from plyground_games.scores import moves_to_win, sign
from plyground_server.protocol import State

_LEGEND = (
    "W3: wins in 3 moves. L3: loses in 3 moves. =: draws. Only the winner's moves count.\n"
    "[ ] was played. ?? changed the outcome. ?! only slowed a win.\n"
    "err: the chance that a person blunders (??) here, marked * if tricky."
)
_SIGNS = {"blunder": "??", "slower": "?!"}
_STYLES = {1: "green", 0: "", -1: "red"}
_ESTIMATES = "\n~12: not solved in time, so only a search's estimate, from -99 to 99. It never makes a ??."
_MOST_COLUMNS = 12


def print_analysis(analysis: Analysis, state: State | None) -> None:
    out, game = console(), game_named(analysis.game)
    out.print(
        heading(state) if state else Text(f"{game.title}: {format_moves(analysis.moves, game)}", "bold")
    )
    # Without a match, the set moves are only one order that leads to a diagram.
    plies = [ply for ply in analysis.plies if state or not ply.preset]
    if len(plies) < len(analysis.plies):
        out.print(board_text(game.position(analysis.moves)))
    is_exact = all(ply.exact for ply in plies)
    out.print(Text(_LEGEND if is_exact else _LEGEND + _ESTIMATES, "dim"), end="\n\n")
    out.print("ply   " + "".join(f"{move:^{_width(game)}}" for move in _columns(game)) + " err")
    for ply in plies:
        out.print(_row(_before(game, analysis, ply), ply))
    if state:
        out.print(Text(status_text(state), "bold"))
    for ply in analysis.plies:
        if ply.lesson:
            out.print()
            out.print(_lesson(_before(game, analysis, ply), ply, state))
    if any(ply.move for ply in plies) and not any(ply.lesson for ply in plies):
        out.print("\nNo mistake here has a short refutation.")


def _columns(game: Game) -> range:
    return range(1, game.highest_move + 1 if game.highest_move <= _MOST_COLUMNS else 1)


def _width(game: Game) -> int:
    return 5 if game.is_usual else 6


def _before(game: Game, analysis: Analysis, ply: PlyAnalysis) -> Position:
    return game.position(analysis.moves[: ply.ply - 1])


def _row(position: Position, ply: PlyAnalysis) -> Text:
    row = Text.assemble(f"{ply.ply:>3} ", (MARKS[position.turn], COLOURS[position.turn]), " ")
    for move in _columns(position.game):
        row.append_text(_cell(position, ply, move))
    chance = "" if ply.error_chance is None else f"{ply.error_chance:.0%}"
    row.append(f"{chance:>4}{'*' if ply.tricky else ' '}", "magenta" if ply.tricky else "dim")
    if ply.move is None:
        row.append(f"    best: {ply.best[0]} {ply.words[ply.best[0]]}")
    else:
        row.append(f" {_SIGNS.get(ply.mark or '', ''):<2} ", "bold")
        row.append(f"{ply.move} {ply.words[ply.move]}", "bold" if ply.mark == "blunder" else "")
        if ply.preset:
            row.append(" (a set opening)", "dim")
        elif not _columns(position.game) and ply.move not in ply.best:
            row.append(f"; best: {ply.best[0]} {ply.words[ply.best[0]]}", "dim")
    return row


def _cell(position: Position, ply: PlyAnalysis, move: int) -> Text:
    value, style = "", "dim"
    if move in ply.scores:
        score, style = ply.scores[move], _STYLES[sign(ply.scores[move])]
        value = f"{'W' if score > 0 else 'L'}{moves_to_win(position, score)}" if score else "="
    elif move in ply.estimates:
        value = f"~{int(100 * ply.estimates[move])}"
    return Text(f"{f'[{value}]' if move == ply.move else value:^{_width(position.game)}}", style)


def _lesson(position: Position, ply: PlyAnalysis, state: State | None) -> Text:
    assert ply.lesson is not None
    assert ply.move is not None
    who = (
        MARKS[position.turn] if state is None else f"{name_of(state, position.turn)} ({MARKS[position.turn]})"
    )
    fault = "missed a win" if ply.lesson.kind == "missed_win" else "allowed a win"
    better = ply.lesson.line[0] if ply.lesson.line[0] in ply.best else ply.best[0]
    end = position.game.position(position.moves + ply.lesson.line)
    line = ", ".join(
        f"{MARKS[1 + (ply.ply - 1 + step) % 2]} {move}" for step, move in enumerate(ply.lesson.line)
    )
    return Text("\n").join(
        [
            Text(f"Ply {ply.ply}: {who} {fault}.", "bold"),
            Text(f"{ply.move} {ply.words[ply.move]}, where {better} {ply.words[better]}."),
            Text(f"The line: {line}."),
            board_text(end),
        ]
    )
