"""Playing or watching a live match."""

import asyncio
import math
import re
from typing import Any

from rich.text import Text

from plyground_clients.library.match import Match
from plyground_clients.terminal.keyboard import Keyboard
from plyground_clients.terminal.news import news
from plyground_clients.terminal.text import COLOURS, MARKS, console
from plyground_games.errors import quoted, sanitize
from plyground_server.protocol import Refused, State

_HELP = """\
  a number   play that move
  hint       ask for a good move, in an unrated match against a bot
  resign     give up
  abort      call the match off, before both have moved
  draw       offer a draw, or accept one
  takeback   ask to take your move back, or grant that
  decline    turn an offer down
  claim      take the win from an opponent who has left
  quit       leave, and resume later"""


class MatchView:
    """Prints what happens in one match, and passes on what its player types."""

    def __init__(self, match: Match, keyboard: Keyboard | None = None) -> None:
        self._match = match
        self._console = console()
        self._keyboard = keyboard or Keyboard()
        self._shown: State | None = None
        self._prompting = False
        self._opponent_away = False
        self._warned_at: State | None = None
        match._presence_listener = self._on_presence

    async def watch(self) -> None:
        async for state in self._match:
            self._show(state)

    async def play(self) -> None:
        """Return when the match ends, or when the player leaves it."""
        states = aiter(self._match)
        next_state = asyncio.ensure_future(anext(states))
        try:
            while True:
                awaited: list[asyncio.Future[Any]] = (
                    [next_state, self._keyboard.line()] if self._listening else [next_state]
                )
                await asyncio.wait(awaited, return_when=asyncio.FIRST_COMPLETED)
                if next_state.done():
                    self._show(next_state.result())
                    if next_state.result().finished:
                        return
                    next_state = asyncio.ensure_future(anext(states))
                elif not await self._handle_input(self._keyboard.consume()):
                    return
                self._prompt()
        finally:
            next_state.cancel()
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
        """A person may resign at any time. Input from a pipe is read only on the player's turn."""
        return self._shown is not None and (self._keyboard.is_person or self._my_turn)

    @property
    def _takeback_would_lose(self) -> bool:
        state = self._match.state
        return state.rated and len(state.moves) >= 2 and any(each and each.engine for each in state.players)

    def _on_presence(self) -> None:
        wait_s = self._match.claim_in_s
        if (wait_s is not None) != self._opponent_away and not self._match.state.finished:
            self._opponent_away = wait_s is not None
            claim = f"in {math.ceil(wait_s)} s" if wait_s else "now"
            self.say(
                f"Your opponent has left. You can claim {claim}."
                if self._opponent_away
                else "Your opponent is back."
            )
            self._prompt()

    def _show(self, state: State) -> None:
        before, self._shown = self._shown, state
        for line in news(before, state, self._match.seat):
            self.say(line)
        self._on_presence()

    def _prompt(self) -> None:
        seat = self._match.seat
        if seat and self._my_turn and not self._prompting:
            game = self._match.state.position.game
            choices = f": {game.move_word} 1-{game.highest_move}, or help> "
            self._console.print(Text.assemble("Your move as ", (MARKS[seat], COLOURS[seat]), choices), end="")
            self._prompting = True

    def _end_prompt(self) -> None:
        if self._prompting:
            self._prompting = False
            self._console.print()

    async def _handle_input(self, line: str | None) -> bool:
        """Act on a typed line. Return whether the player stays."""
        if line is None:
            return False
        if not self._keyboard.is_person:
            self._console.print(sanitize(line))  # As a terminal would have echoed it.
        self._prompting = False
        if line.lower() in ("quit", "q", "exit"):
            return False
        try:
            await self._obey(line)
        except Refused as refusal:
            self.say(sanitize(refusal.message))
        return True

    async def _obey(self, line: str) -> None:
        match line.lower():
            case "help" | "?":
                self.say(_HELP)
            case "takeback" if self._takeback_would_lose and self._warned_at is not self._shown:
                self._warned_at = self._shown
                self.say("Against a bot, a takeback is rated as a loss. To go on, type takeback again.")
            case "resign" | "abort" | "claim" | "draw" | "takeback" as verb:
                await getattr(self._match, verb)()
            case "hint":
                self.say(sanitize((await self._match.hint()).text))
            case "decline":
                await self._match.draw(accept=False)
                await self._match.takeback(accept=False)
            case number if re.fullmatch("-?[0-9]{1,9}", number):
                await self._match.move(int(number))
            case "":
                pass
            case _:
                self.say(f"{quoted(line)} is not a move. Type a number, or help.")
