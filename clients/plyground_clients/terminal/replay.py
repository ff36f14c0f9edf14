"""A stored match, ply by ply."""

import re

import typer
from rich.console import Group
from rich.live import Live
from rich.text import Text

from plyground_clients.terminal.board import board_text
from plyground_clients.terminal.text import console, heading, move_text, status_text
from plyground_games.errors import sanitize
from plyground_server.protocol import State

Remarks = dict[int, tuple[float | None, str]]
_FAR = 1000
# Each key as POSIX terminals send it, in both of their modes, and as Windows does.
_STEPS = {
    key: step
    for step, keys in {
        1: ("\x1b[C", "\x1bOC", "\xe0M", "n", "l", " ", "\r", "\n"),
        -1: ("\x1b[D", "\x1bOD", "\xe0K", "p", "b", "h", "\x7f", "\x08"),
        -_FAR: ("\x1b[A", "\x1bOA", "\xe0H", "\x1b[H", "\x1bOH", "\x1b[1~", "\xe0G", "g"),
        _FAR: ("\x1b[B", "\x1bOB", "\xe0P", "\x1b[F", "\x1bOF", "\x1b[4~", "\xe0O", "G"),
    }.items()
    for key in keys
}
_HELP = "Right or n: next   Left or p: back   Home, End   q: quit"


def print_plies(state: State, remarks: Remarks, plies: range) -> None:
    out = console()
    out.print(heading(state))
    for ply in plies:
        out.print()
        out.print(_frame(state, remarks, ply))


def step_through(state: State, remarks: Remarks, ply: int) -> None:
    with Live(console=console(), auto_refresh=False) as live:
        while True:
            footer = Text(f"\nPly {ply} of {len(state.moves)}   {_HELP}", "dim")
            live.update(Group(heading(state), Text(), _frame(state, remarks, ply), footer), refresh=True)
            try:
                typed = typer.getchar()
            except EOFError:
                return
            for key in _keys(typed):
                if key in ("q", "\x1b"):
                    return
                ply = min(max(ply + _STEPS.get(key, 0), 0), len(state.moves))


def _frame(state: State, remarks: Remarks, ply: int) -> Text:
    lines = [
        move_text(state, ply) if ply else Text("The start"),
        board_text(state.position.game.position(state.moves[:ply])),
    ]
    lines += _remark_lines(remarks, ply)
    if ply == len(state.moves):
        lines += [*_remark_lines(remarks, ply + 1), Text(status_text(state), "bold")]
    return Text("\n").join(lines)


def _remark_lines(remarks: Remarks, ply: int) -> list[Text]:
    score, printed = remarks.get(ply, (None, ""))
    lines = [] if score is None else [f"its own score: {score:g}"]
    return [Text(f"  > {sanitize(line)}", "dim") for line in lines + printed.expandtabs().splitlines()]


def _keys(typed: str) -> list[str]:
    """Split one read into keys: a key that is held down arrives several times at once."""
    return re.findall(r"\x1b[\[O][0-9;]*.|\xe0.|.", typed, re.DOTALL)
