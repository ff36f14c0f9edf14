"""Playing or watching a live match."""

import asyncio
import re
from typing import Any

from rich.text import Text

from plyground_clients.library.match import Match
from plyground_clients.terminal.board import board_text
from plyground_clients.terminal.keyboard import Keyboard
from plyground_clients.terminal.text import COLOURS, MARKS, console, heading, move_text, status_text
from plyground_games.errors import harmless, quoted
from plyground_server.protocol import Refused, State


class Table:
    """Prints what happens in one match, and passes on what its player types."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._console = console()
        self._keyboard = Keyboard()
        self._shown: State | None = None
        self._prompting = False

    async def watch(self) -> None:
        async for state in self._match:
            self._show(state)

    async def play(self) -> None:
        """Return when the match ends, or when the player leaves it."""
        states = aiter(self._match)
        news = asyncio.ensure_future(anext(states))
        try:
            while True:
                awaited: list[asyncio.Future[Any]] = (
                    [news, self._keyboard.line()] if self._listening else [news]
                )
                await asyncio.wait(awaited, return_when=asyncio.FIRST_COMPLETED)
                if news.done():
                    self._show(news.result())
                    if news.result().finished:
                        return
                    news = asyncio.ensure_future(anext(states))
                elif not await self._obey(self._keyboard.consume()):
                    return
                self._prompt()
        finally:
            news.cancel()
            self._end_prompt()

    def say(self, text: Text | str = "") -> None:
        self._end_prompt()
        self._console.print(text)

    def on_connection(self, up: bool) -> None:
        self.say("Connected again." if up else "The connection is lost. Trying again; Ctrl-C leaves.")
        if up:
            self._prompt()

    @property
    def _my_turn(self) -> bool:
        return self._match.my_turn and self._shown is self._match.state

    @property
    def _listening(self) -> bool:
        """A person may resign at any time. Lines from a pipe wait for the turn that they answer."""
        return self._shown is not None and (self._keyboard.is_person or self._my_turn)

    def _show(self, state: State) -> None:
        before, self._shown = self._shown, state
        if before is None or before.players != state.players:
            self.say(heading(state))
        if state.status != "waiting" and (
            before is None or before.status == "waiting" or before.moves != state.moves
        ):
            self.say()
            first_new = len(before.moves) + 1 if before else max(1, len(state.moves))
            for ply in range(first_new, len(state.moves) + 1):
                self.say(move_text(state, ply))
            self.say(board_text(state.position))
        if state.status != "playing":
            self.say(Text(status_text(state), "bold"))
        if gambles := [str(ply) for ply, note in enumerate(state.notes, start=1) if note.gamble]:
            self.say(f"The bot gambled at ply {', '.join(gambles)}.")

    def _prompt(self) -> None:
        seat = self._match.seat
        if seat and self._my_turn and not self._prompting:
            game = self._match.state.position.game
            choices = f": {game.move_word} 1-{game.highest_move}, resign or quit> "
            self._console.print(Text.assemble("Your move as ", (MARKS[seat], COLOURS[seat]), choices), end="")
            self._prompting = True

    def _end_prompt(self) -> None:
        if self._prompting:
            self._prompting = False
            self._console.print()

    async def _obey(self, line: str | None) -> bool:
        """Act on a typed line. Return whether the player stays."""
        if line is None:
            return False
        if not self._keyboard.is_person:
            self._console.print(harmless(line))  # As a terminal would have echoed it.
        self._prompting = False
        try:
            match line.lower():
                case "quit" | "q" | "exit":
                    return False
                case "resign":
                    await self._match.resign()
                case number if re.fullmatch("-?[0-9]{1,9}", number):
                    await self._match.move(int(number))
                case "":
                    pass
                case _:
                    self.say(f"{quoted(line)} is not a move. Type a number, resign or quit.")
        except Refused as refusal:
            self.say(harmless(refusal.message))
        return True
