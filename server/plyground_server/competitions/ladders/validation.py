"""`plyground check`: what is wrong with a bot, found in a few seconds."""

import random
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field

from plyground_ai.contestant import Contestant
from plyground_ai.external.limits import Forfeit, ResourceLimits
from plyground_games import BadInput, Game, Position, format_moves
from plyground_server.competitions.ladders.entrants import Entrant, imports_engine

POSITIONS = 12
# A slow bot is asked fewer positions, so that the check stays quick.
PATIENCE_S = 4.0


@dataclass(slots=True)
class Validation:
    name: str
    kind: str
    fault: str | None = None
    printed: str = ""
    warnings: list[str] = field(default_factory=list)
    positions: int = 0
    slowest_s: float = 0.0
    uses_solver: bool = False


def check(entrant: Entrant, game: Game, resource_limits: ResourceLimits) -> Validation:
    validation = Validation(entrant.name, entrant.spec.kind, uses_solver=imports_engine(entrant.spec))
    where, started = "on loading", time.monotonic()
    try:
        with closing(Contestant(entrant.spec, resource_limits)) as bot:
            for position in _trials(game):
                where = "on loading"
                bot.begin()
                where = f"in position {format_moves(position.moves, position.game)}"
                answer = bot.move(position)
                validation.positions += 1
                validation.slowest_s = max(validation.slowest_s, answer.seconds)
                validation.uses_solver |= bot.uses_engine
                if time.monotonic() - started > PATIENCE_S and validation.positions >= 2:
                    break
    except (Forfeit, BadInput) as error:
        validation.fault = f"{where}: {error}"
        validation.printed = error.printed if isinstance(error, Forfeit) else ""
    if validation.slowest_s > 0.9 * resource_limits.move_s:
        validation.warnings.append(
            f"a move took {validation.slowest_s:.2f} s, of {resource_limits.move_s:g} s allowed"
        )
    if validation.uses_solver:
        validation.warnings.append("it imports plyground_ai, which holds our solver")
    return validation


def _trials(game: Game) -> Iterator[Position]:
    """Yield the start, then late and early positions in turn: full columns are what trips most bots."""
    rng = random.Random(0)
    yield game.position()
    for number in range(POSITIONS - 1):
        plies = game.max_plies - 1 - number if number % 2 == 0 else number
        position = game.position()
        while len(position.moves) < plies % game.max_plies:
            tried = map(position.play, rng.sample(position.legal, len(position.legal)))
            if (quiet := next((after for after in tried if not after.outcome), None)) is None:
                break
            position = quiet
        yield position
