"""`plyground play`, `join` and `watch`."""

import asyncio
import shlex
import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated

from typer import Option

from plyground_clients.cli.options import GameName, MatchId, Name, Server
from plyground_clients.library.address import DEFAULT_SERVER
from plyground_clients.library.client import Client, connect
from plyground_clients.library.match import Match
from plyground_clients.terminal.play import Table
from plyground_games import game_named
from plyground_games.rules import SEATS
from plyground_server.protocol import Refused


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
    _Visit(server, name).run(lambda client: client.create(game, opponent=vs, seat=chosen, public=public))


def join(match: MatchId, server: Server = DEFAULT_SERVER, name: Name = None) -> None:
    """Accept an invitation, or return to a match of yours."""
    _Visit(server, name).run(lambda client: client.join(match))


def watch(match: MatchId, server: Server = DEFAULT_SERVER, name: Name = None) -> None:
    """Follow a match as it is played."""
    _Visit(server, name, playing=False).run(lambda client: client.watch(match))


@dataclass
class _Visit:
    """One command's stay at one match."""

    server: str
    name: str | None
    playing: bool = True
    table: Table | None = None

    def run(self, find: Callable[[Client], Awaitable[Match]]) -> None:
        try:
            asyncio.run(self._stay(find))
        except Refused as refusal:
            if refusal.code == "name_taken":
                raise Refused(refusal.code, f"{refusal} This computer holds no token for it.") from None
            raise

    async def _stay(self, find: Callable[[Client], Awaitable[Match]]) -> None:
        async with connect(
            self.server, name=self.name, remember=True, on_connection=self._on_connection
        ) as client:
            match = await find(client)
            self.table = Table(match)
            if not self.playing:
                return await self.table.watch()
            self._introduce(self.table, client, match)
            try:
                await self.table.play()
            finally:
                self._say_goodbye(self.table, client, match)

    def _on_connection(self, up: bool) -> None:
        if self.table:
            self.table.on_connection(up)

    def _introduce(self, table: Table, client: Client, match: Match) -> None:
        table.say(f"Match {match.id}")
        if match.state.status == "waiting":
            table.say(f"Your friend joins with: {_command('plyground', 'join', match, client)}")
            table.say("On this computer they must add a --name of their own.")

    def _say_goodbye(self, table: Table, client: Client, match: Match) -> None:
        program = "plyground" if sys.argv[0].endswith(".py") else sys.argv[0]
        if not match.state.finished:
            as_name = f" --name={shlex.quote(self.name)}" if self.name else ""
            table.say(
                f"The match is saved. Resume it with: {_command(program, 'join', match, client)}{as_name}"
            )
        elif match.state.moves:
            table.say(f"See it again with: {_command(program, 'replay', match, client, always_remote=True)}")


def _command(program: str, verb: str, match: Match, client: Client, *, always_remote: bool = False) -> str:
    where = ["--server", client.server] if always_remote or client.server != DEFAULT_SERVER else []
    words = [program, verb, match.id, *where]
    return " ".join(words) if sys.platform == "win32" else shlex.join(words)
