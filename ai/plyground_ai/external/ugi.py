"""`ugi` bots: any program that speaks the Universal Game Interface."""

import re
from pathlib import Path

from plyground_ai.bots.spec import BotSpec
from plyground_ai.choice import Choice
from plyground_ai.external.child_process import Child
from plyground_ai.external.limits import ResourceLimits, TimeBudget
from plyground_ai.external.sandbox import Sandbox
from plyground_games import Game, Position, Seat
from plyground_games.errors import quoted
from plyground_games.lines import LineGame

_SCORE = re.compile(r"info\b.*\bscore (cp |mate )?(-?\d{1,12})\b")
_OPTION = re.compile(r"option name (.+?)(?: type .*)?")
# `score mate N` is recorded as this less N, with its sign.
MATE = 100_000


class UgiBot:
    def __init__(self, spec: BotSpec, limits: ResourceLimits) -> None:
        self._limits, self._budget = limits, TimeBudget(limits)
        self._spelling, self._parameters = spec.moves or "digits1", spec.parameters
        self._game: Game | None = None
        self._helpers = 0
        folder = Path(spec.folder) if spec.folder else None
        if limits.confines(spec):
            self.child = Sandbox.of(spec, limits.python).start(spec.command_words, limits)
        else:
            self.child = Child(spec.command_words, limits, folder)

    @property
    def has_company(self) -> bool:
        """Whether it has started a process since it first was ready."""
        return self.child.count_descendants() > self._helpers

    def begin(self, game: Game, seat: Seat, seed: int | None) -> None:
        if self._game is None:
            self._set_options(self._exchange("ugi", "ugiok", self._limits.loading_s))
        if game != self._game:
            self._tell_board(game)
            self._exchange("isready", "readyok", self._limits.loading_s)  # An engine may allocate only now.
            self._game, self._helpers = game, self.child.count_descendants()
        self.child.say("uginewgame")
        self._exchange("isready", "readyok", self._limits.loading_s)
        self._budget = TimeBudget(self._limits)
        self.child.pause()

    def move(self, position: Position) -> Choice:
        played, so_far = [], position.game.position()
        for move in position.moves:
            played.append(self._spelled(so_far, move))
            so_far = so_far.play(move)
        self.child.say(f"position startpos moves {' '.join(played)}" if played else "position startpos")
        started, advised_ms = self.child.clock_s(), max(1, round(1000 * self._budget.advised_s(position)))
        *infos, last = self._exchange(f"go movetime {advised_ms}", "bestmove", self._budget.allowed_s)
        self._budget.charge(seconds := self.child.clock_s() - started)
        self.child.pause()
        legal = {self._spelled(position, move): move for move in position.legal}
        answer = "".join(last.lower().split()[1:2])
        if answer not in legal:
            reason = f"it answered {quoted(answer)}, but moves={self._spelling} allows {' '.join(legal)}"
            raise self.child.forfeit("illegal_move", reason)
        return Choice(legal[answer], _last_score(infos), seconds=seconds, printed=self.child.take_printed())

    def close(self) -> None:
        self.child.end("quit")

    def _set_options(self, greeting: list[str]) -> None:
        """A name is matched in any case, with `_` for a space. An engine that lists none is trusted."""
        offered = [found[1] for found in map(_OPTION.fullmatch, greeting) if found]
        names = {name.lower().replace(" ", "_"): name for name in offered}
        for key, value in self._parameters:
            if names and key.lower() not in names:
                raise self.child.forfeit("crash", f"it has no option {key}, only {', '.join(offered)[:300]}")
            self.child.say(f"setoption name {names.get(key.lower(), key)} value {value}")

    def _tell_board(self, game: Game) -> None:
        if isinstance(game, LineGame) and (self._game or not game.is_usual):
            for name, size in game.geometry._asdict().items():
                self.child.say(f"setoption name {name.title()} value {size}")

    def _exchange(self, command: str, expected: str, limit_s: float) -> list[str]:
        """Send a command, and return the lines up to the expected reply."""
        self.child.say(command)
        deadline, lines = self.child.clock_s() + limit_s, list[str]()
        while not lines or lines[-1].split()[:1] != [expected]:
            lines.append(self.child.hear(deadline, limit_s))
        return lines

    def _spelled(self, position: Position, move: int) -> str:
        if self._spelling == "squares":
            row, column = divmod(position.play(move).last_cell or 0, position.game.columns)
            return f"{chr(ord('a') + column)}{position.game.rows - row}"
        return (
            chr(ord("a") + move - 1)
            if self._spelling == "letters"
            else str(move - (self._spelling == "digits0"))
        )


def _last_score(infos: list[str]) -> float | None:
    if not (scored := next(filter(None, map(_SCORE.match, reversed(infos))), None)):
        return None
    number = int(scored[2])
    return float(number if scored[1] != "mate " else MATE - number if number > 0 else -MATE - number)
