"""`plyground play`, `join` and `watch`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from plyground_clients.cli.options import GameName, MatchId, Name, Server
from plyground_clients.library.address import DEFAULT_SERVER
from plyground_games import game_named
from plyground_games.rules import SEATS

if TYPE_CHECKING:
    from plyground_clients.terminal.visit import Visit


def play(
    game: GameName,
    vs: Annotated[
        str | None,
        Option(metavar="BOT", help="A bot, such as alphabeta:ply=8. Without one, invite a friend."),
    ] = None,
    seat: Annotated[int | None, Option(min=1, max=2, help="1 moves first. [default: at random]")] = None,
    public: Annotated[bool, Option("--public", help="List the invitation for anyone to take.")] = False,
    server: Server = DEFAULT_SERVER,
    name: Name = None,
) -> None:
    """Start a match against a bot, or invite a friend."""
    game_named(game)
    chosen = SEATS[seat - 1] if seat else None
    _visit(server, name).run(lambda client: client.create(game, opponent=vs, seat=chosen, public=public))


def join(match: MatchId, server: Server = DEFAULT_SERVER, name: Name = None) -> None:
    """Accept an invitation, or return to a match of yours."""
    _visit(server, name).run(lambda client: client.join(match))


def watch(match: MatchId, server: Server = DEFAULT_SERVER, name: Name = None) -> None:
    """Follow a match as it is played."""
    _visit(server, name, playing=False).run(lambda client: client.watch(match))


def _visit(server: str, name: str | None, *, playing: bool = True) -> "Visit":
    from plyground_clients.terminal.visit import Visit

    return Visit(server, name, playing)
