"""An analysis as a table of exact values, and then the mistakes worth looking at."""

from rich.text import Text

from plyground_clients.terminal.board import board_text
from plyground_clients.terminal.text import COLOURS, MARKS, console, heading, name_of, status_text
from plyground_games import Analysis, Game, PlyAnalysis, Position, Seat, format_moves, game_named
from plyground_games.rules import SEATS
from plyground_games.scores import moves_to_win, sign
from plyground_server.protocol import State

_LEGEND = (
    "W3: wins in 3 moves. L3: loses in 3 moves. =: draws. Only the winner's moves count.\n"
    "[ ] was played. A mistake with a reason has ?? if it changed the outcome, and otherwise ?.\n"
    "err: the chance that a person changes the outcome here, marked * if tricky."
)
_STYLES = {1: "green", 0: "", -1: "red"}
_ESTIMATES = "\n~12: not solved in time, so only a search's estimate, from -99 to 99. It never makes a ??."
_MOST_COLUMNS, _MOMENTS = 12, 3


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
    if any(ply.move for ply in plies):
        _print_coaching(game, analysis, state)


def _print_coaching(game: Game, analysis: Analysis, state: State | None) -> None:
    out = console()
    shares = [
        f"{_who(seat, state)} {share:.0f}%"
        for seat, share in zip(SEATS, analysis.accuracy, strict=True)
        if share is not None
    ]
    out.print(f"\nAccuracy: {', '.join(shares) or 'there was nothing to choose'}.")
    shown = sorted(analysis.moments[:_MOMENTS])
    for ply in (analysis.plies[number - 1] for number in shown):
        out.print()
        out.print(_moment(_before(game, analysis, ply), ply, state))
    others = [
        f"Ply {ply.ply}: {ply.reason.text}" for ply in analysis.plies if ply.reason and ply.ply not in shown
    ]
    if others:
        out.print("\nOther mistakes:", *others, sep="\n")
    elif not shown:
        out.print("No mistake here has a short refutation.")


def _who(seat: Seat, state: State | None) -> str:
    return MARKS[seat] if state is None else f"{name_of(state, seat)} ({MARKS[seat]})"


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
        row.append(f" {'?' * (1 + (ply.mark == 'blunder')) if ply.reason else '':<2} ", "bold")
        row.append(f"{ply.move} {ply.words[ply.move]}", "bold" if ply.reason else "")
        if ply.mark == "blunder" and not ply.reason:
            row.append(" (a deep swing)", "dim")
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


def _moment(position: Position, ply: PlyAnalysis, state: State | None) -> Text:
    assert ply.reason is not None
    assert ply.move is not None
    reason, game = ply.reason, position.game
    values = f"{ply.move} {ply.words[ply.move]}, where {reason.better} {ply.words[reason.better]}."
    shown = f"After {' '.join(map(str, reason.moves))}" if reason.moves else "Before it"
    fault = "missed a win" if reason.seat == position.turn else "allowed a win"
    # A move can both miss a win and allow one, and then the lesson may be about the other.
    line = (
        ply.lesson.line
        if ply.lesson and (ply.lesson.kind == "missed_win") == (reason.seat == position.turn)
        else ()
    )
    played = ", ".join(f"{MARKS[SEATS[(ply.ply - 1 + step) % 2]]} {move}" for step, move in enumerate(line))
    return Text("\n").join(
        [
            Text(f"Ply {ply.ply}: {_who(position.turn, state)} {fault}.", "bold"),
            Text(reason.text),
            Text(f"{values} The line: {played}." if line else values),
            Text(f"{shown}, * marks where {MARKS[reason.seat]} wins:", "dim"),
            board_text(game.position(position.moves + reason.moves), reason.cells),
        ]
    )
