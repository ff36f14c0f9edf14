"""One command's stay at one match: connecting, the hints before and after, and the table between."""

import asyncio
import shlex
import subprocess
import sys
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass

from plyground_clients.library.address import DEFAULT_SERVER
from plyground_clients.library.client import Client, connect
from plyground_clients.library.match import Match
from plyground_clients.terminal.play import Table
from plyground_server.protocol import Refused

Find = Callable[[Client], Awaitable[Match]]
# Given a match's id, fills its other seat from this machine for the length of a block.
Company = Callable[[str], AbstractAsyncContextManager[None]]


@dataclass
class Visit:
    server: str
    name: str | None
    playing: bool = True
    table: Table | None = None

    def run(self, find: Find, company: Company | None = None) -> None:
        try:
            asyncio.run(self._stay(find, company))
        except Refused as refusal:
            if refusal.code == "name_taken":
                raise Refused(refusal.code, f"{refusal} This computer holds no token for it.") from None
            raise

    async def _stay(self, find: Find, company: Company | None) -> None:
        async with connect(
            self.server, name=self.name, remember=True, on_connection=self._on_connection
        ) as client:
            match = await find(client)
            self.table = Table(match)
            if not self.playing:
                return await self.table.watch()
            try:
                async with company(match.id) if company else nullcontext():
                    if company:
                        await client.join(match.id)  # To have seen it sit down.
                    self._introduce(self.table, client, match)
                    await self.table.play()
            finally:
                self._say_goodbye(self.table, client, match, opponent_stays=company is None)

    def _on_connection(self, up: bool) -> None:
        if self.table:
            self.table.on_connection(up)

    def _introduce(self, table: Table, client: Client, match: Match) -> None:
        table.say(f"Match {match.id}")
        if match.state.status == "waiting" and not match.state.challenged:
            table.say(f"Your friend opens {client.server}/match/{match.id}, or joins with:")
            table.say(f"  {_command('join', match, client)}")
            table.say("On this computer they must add a --name of their own.")

    def _say_goodbye(self, table: Table, client: Client, match: Match, *, opponent_stays: bool) -> None:
        as_name = [f"--name={self.name}"] if self.name else []
        if not match.state.finished:
            table.say(f"The match is saved. Resume it with:\n  {_command('join', match, client, *as_name)}")
        elif match.state.moves:
            table.say(f"See it again with:\n  {_command('replay', match, client)}")
            if opponent_stays:
                table.say(f"Or ask for another:\n  {_command('rematch', match, client, *as_name)}")


def _command(verb: str, match: Match, client: Client, *more: str) -> str:
    """Spell a command as this one was started, so that it works as pasted."""
    program = "plyground" if sys.argv[0].endswith(".py") else sys.argv[0]
    where = ["--server", client.server] if verb == "replay" or client.server != DEFAULT_SERVER else []
    words = [program, verb, match.id, *where, *more]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
