"""From a spec and a position to a move."""

import random
import time
from dataclasses import replace

from plyground_ai.choice import Choice
from plyground_ai.limits import Deadline
from plyground_ai.spec import BotSpec, parse_bot
from plyground_games import BadInput, Position, format_moves

# Rises whenever a seeded bot may answer differently, and is stored with each match.
ENGINE_VERSION = 1


def choose(bot: str | BotSpec, position: Position, *, cap_s: float | None = None) -> Choice:
    """Return the move that a bot plays here, after at most `cap_s` seconds of thought."""
    spec = parse_bot(bot) if isinstance(bot, str) else bot
    if position.outcome:
        raise BadInput("The match is already over, so there is no move to make.")
    moves = list(position.legal)
    _dice(spec, position).shuffle(moves)
    if spec.kind == "random":
        return Choice(moves[0])

    from plyground_ai import searchers  # Here, so that only a process that searches loads Numba.

    search = searchers.prepare(spec, position, moves)
    started = time.perf_counter()
    own_s = None if spec.kind == "perfect" else spec.time
    choice = search(Deadline.after(own_s, cap_s))
    cut_short = not choice.exact and choice.ply < searchers.max_ply(spec, position.game)
    capped = cut_short and cap_s is not None and (own_s is None or cap_s < own_s)
    return replace(choice, seconds=time.perf_counter() - started, capped=capped)


def warm_up() -> None:
    """Load or compile every kernel, so that no move has to wait for it."""
    from plyground_ai import searchers

    searchers.load_all()


def _dice(spec: BotSpec, position: Position) -> random.Random:
    """Return a bot's randomness. Under a seed it depends on the moves and on nothing else."""
    if spec.seed is None:
        return random.Random()
    return random.Random(f"{spec.seed} {position.game.name} {format_moves(position.moves)}")
