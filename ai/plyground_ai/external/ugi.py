"""`ugi` bots: any program that speaks the Universal Game Interface."""

import re
import time

from plyground_ai.bots.spec import BotSpec
from plyground_ai.choice import Choice
from plyground_ai.external.child_process import Child
from plyground_ai.external.limits import GRACE_S, LOADING_S, ResourceLimits
from plyground_games import Game, Position
from plyground_games.errors import quoted
from plyground_games.lines import LineGame

_SCORE = re.compile(r"info\b.*\bscore (?:cp )?(-?\d{1,12})\b")


class UgiBot:
    def __init__(self, spec: BotSpec, resource_limits: ResourceLimits) -> None:
        self._resource_limits = resource_limits
        self._spelling = spec.moves or "digits1"
        self._greeted = False
        self._game: Game | None = None
        self.child = Child(spec.command_words, resource_limits)

    def begin(self, seed: int | None) -> None:
        if not self._greeted:
            self._exchange("ugi", "ugiok", LOADING_S)
            self._greeted = True
        self.child.say("uginewgame")
        self._exchange("isready", "readyok", LOADING_S)

    def move(self, position: Position) -> Choice:
        self._tell_board(position.game)
        played, so_far = [], position.game.position()
        for move in position.moves:
            played.append(self._spelled(so_far, move))
            so_far = so_far.play(move)
        self.child.say(f"position startpos moves {' '.join(played)}" if played else "position startpos")
        started, move_s = time.perf_counter(), self._resource_limits.move_s
        words, score = self._exchange(
            f"go movetime {max(1, round(1000 * move_s))}", "bestmove", move_s + GRACE_S
        )
        legal = {self._spelled(position, move): move for move in position.legal}
        answer = words[1].lower() if len(words) > 1 else ""
        if answer not in legal:
            reason = f"it answered {quoted(answer)}, but moves={self._spelling} allows {' '.join(legal)}"
            raise self.child.forfeit("illegal_move", reason)
        return Choice(
            legal[answer], score, seconds=time.perf_counter() - started, printed=self.child.printed()
        )

    def _tell_board(self, game: Game) -> None:
        if isinstance(game, LineGame) and game != self._game and (self._game or not game.is_usual):
            for name, size in game.geometry._asdict().items():
                self.child.say(f"setoption name {name.title()} value {size}")
            self._exchange("isready", "readyok", LOADING_S)
        self._game = game

    def _exchange(self, command: str, expected: str, limit_s: float) -> tuple[list[str], float | None]:
        """Send a command. Return the words of the expected reply, and the last score before it."""
        self.child.say(command)
        deadline, score = time.perf_counter() + limit_s, None
        while (words := (line := self.child.hear(deadline)).split())[:1] != [expected]:
            if scored := _SCORE.match(line):
                score = float(scored[1])
        return words, score

    def _spelled(self, position: Position, move: int) -> str:
        if self._spelling == "squares":
            row, column = divmod(position.play(move).last_cell or 0, position.game.columns)
            return f"{chr(ord('a') + column)}{position.game.rows - row}"
        return (
            chr(ord("a") + move - 1)
            if self._spelling == "letters"
            else str(move - (self._spelling == "digits0"))
        )
