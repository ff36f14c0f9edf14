"""A terminal session for one match: connect, play or watch, and print hints before and after."""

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
from plyground_clients.terminal.play import MatchView
from plyground_server.protocol import Refused

Find = Callable[[Client], Awaitable[Match]]
# Given a match's id, a context manager that runs a local opponent in its other seat.
Company = Callable[[str], AbstractAsyncContextManager[None]]


@dataclass
class MatchSession:
    server: str
    name: str | None
    playing: bool = True
    view: MatchView | None = None

    def run(self, find: Find, company: Company | None = None) -> None:
        try:
            asyncio.run(self._run_session(find, company))
        except Refused as refusal:
            if refusal.code == "name_taken":
                advice = "Use `plyground login`. If the server moved: token --server OLD | login --server NEW"
                raise Refused(
                    refusal.code, f"{refusal} This computer holds no token for it. {advice}"
                ) from None
            raise

    async def _run_session(self, find: Find, company: Company | None) -> None:
        async with connect(
            self.server, name=self.name, remember=True, boards=True, on_connection=self._on_connection
        ) as client:
            match = await find(client)
            self.view = MatchView(match)
            if not self.playing:
                return await self.view.watch()
            try:
                async with company(match.id) if company else nullcontext():
                    if company:
                        await client.join(match.id)  # Fetch the state with the opponent seated.
                    self._print_join_hints(self.view, client, match)
                    await self.view.play()
            finally:
                self._print_exit_hints(self.view, client, match, opponent_stays=company is None)

    def _on_connection(self, up: bool) -> None:
        if self.view:
            self.view.on_connection(up)

    def _print_join_hints(self, view: MatchView, client: Client, match: Match) -> None:
        view.say(f"Match {match.id}")
        if match.state.status == "waiting" and not match.state.challenged:
            view.say(f"Your friend opens {client.server}/match/{match.id}, or joins with:")
            view.say(f"  {_command('join', match, client)}")
            view.say("On this computer they must add a --name of their own.")

    def _print_exit_hints(
        self, view: MatchView, client: Client, match: Match, *, opponent_stays: bool
    ) -> None:
        as_name = [f"--name={self.name}"] if self.name else []
        if not match.state.finished:
            view.say(f"The match is saved. Resume it with:\n  {_command('join', match, client, *as_name)}")
        elif match.state.moves:
            view.say(f"See it again with:\n  {_command('replay', match, client)}")
            if opponent_stays and not match.state.tournament:
                view.say(f"Or ask for another:\n  {_command('rematch', match, client, *as_name)}")


def _command(verb: str, match: Match, client: Client, *more: str) -> str:
    """Build a command line with the same program path as this process, so that it works when pasted."""
    program = "plyground" if sys.argv[0].endswith(".py") else sys.argv[0]
    where = ["--server", client.server] if verb == "replay" or client.server != DEFAULT_SERVER else []
    words = [program, verb, match.id, *where, *more]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
