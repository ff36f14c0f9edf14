"""`plyground check`: what is wrong with a bot, found in a few seconds."""

import random
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field

from plyground_ai.external.contestant import Contestant
from plyground_ai.external.terms import Allowance, Forfeit
from plyground_games import BadInput, Game, Position, format_moves
from plyground_server.competitions.ladders.entrants import Entrant, imports_engine

POSITIONS = 12
# A slow bot is asked fewer positions, so that the check stays quick.
PATIENCE_S = 4.0


@dataclass(slots=True)
class Checkup:
    name: str
    kind: str
    fault: str | None = None
    printed: str = ""
    warnings: list[str] = field(default_factory=list)
    positions: int = 0
    slowest_s: float = 0.0
    uses_solver: bool = False


def check(entrant: Entrant, game: Game, allowance: Allowance) -> Checkup:
    checkup = Checkup(entrant.name, entrant.spec.kind, uses_solver=imports_engine(entrant.spec))
    where, started = "on loading", time.monotonic()
    try:
        with closing(Contestant(entrant.spec, allowance)) as bot:
            for position in _trials(game):
                where = "on loading"
                bot.begin()
                where = f"in position {format_moves(position.moves)}"
                answer = bot.move(position)
                checkup.positions += 1
                checkup.slowest_s = max(checkup.slowest_s, answer.seconds)
                checkup.uses_solver |= bot.uses_engine
                if time.monotonic() - started > PATIENCE_S and checkup.positions >= 2:
                    break
    except (Forfeit, BadInput) as error:
        checkup.fault = f"{where}: {error}"
        checkup.printed = error.printed if isinstance(error, Forfeit) else ""
    if checkup.slowest_s > 0.9 * allowance.move_s:
        checkup.warnings.append(f"a move took {checkup.slowest_s:.2f} s, of {allowance.move_s:g} s allowed")
    if checkup.uses_solver:
        checkup.warnings.append("it imports plyground_ai, which holds our solver")
    return checkup


def _trials(game: Game) -> Iterator[Position]:
    """Yield the start, then late and early positions in turn: full columns are what trips most bots."""
    dice = random.Random(0)
    yield game.position()
    for number in range(POSITIONS - 1):
        plies = game.max_plies - 1 - number if number % 2 == 0 else number
        position = game.position()
        while len(position.moves) < plies % game.max_plies:
            quiet = [after for after in map(position.play, position.legal) if not after.outcome]
            position = dice.choice(quiet) if quiet else game.position()
        yield position
