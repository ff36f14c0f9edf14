"""The explorer's table."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext

from rich.live import Live
from rich.text import Text

from plyground_clients.terminal.board import board_text
from plyground_clients.terminal.history import aligned
from plyground_clients.terminal.text import MARKS, console
from plyground_games import Position, format_moves, game_named
from plyground_games.scores import in_words
from plyground_server.protocol import Explored, Tally

_HEADER = ("MOVE", "PEOPLE", "WIN/DRAW/LOSS", "BOTS", "WIN/DRAW/LOSS", "VALUE")


def print_explored(explored: Explored, solve: Callable[[], Mapping[int, int]] | None) -> None:
    """On a terminal the counts appear at once, and the values are filled in when they are known."""
    out, position = console(), game_named(explored.game).position(explored.moves)
    out.print(Text(f"{position.game.title}: {format_moves(position.moves)}", "bold"))
    out.print(board_text(position))
    if not explored.continuations:
        out.print("The match is over here.")
        return
    out.print(Text(f"Results are for {MARKS[position.turn]}, who moves. Mirror images count as one.", "dim"))
    meanwhile = Live(_table(explored, position, {}), console=out, auto_refresh=False, transient=True)
    with meanwhile if out.is_terminal else nullcontext():
        scores = solve() if solve else {}
    out.print(_table(explored, position, scores))


def _table(explored: Explored, position: Position, scores: Mapping[int, int]) -> str:
    rows = [
        (
            "=".join(map(str, (each.move, *each.mirrors))),
            *_cells(each.people),
            *_cells(each.bots),
            in_words(position, scores[each.move]) if scores else "",
        )
        for each in explored.continuations
    ]
    return "\n".join(aligned([_HEADER, *rows]))


def _cells(tally: Tally) -> tuple[str, str]:
    results = tally.wins, tally.draws, tally.losses
    shares = " ".join(f"{count / sum(results):4.0%}" for count in results) if any(results) else ""
    return f"{tally.played:>6,}" if tally.played else f"{'-':>6}", shares
