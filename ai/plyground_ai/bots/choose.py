"""From a spec and a position to a move."""

import random
from collections.abc import Sequence

from plyground_ai.bots.spec import BotSpec, parse_bot
from plyground_ai.choice import Choice
from plyground_ai.errors import BadBot
from plyground_ai.human.model import Model
from plyground_games import BadInput, Position, format_moves

# Rises whenever a seeded bot may answer differently, and is stored with each match.
ENGINE_VERSION = 1


def choose(
    bot: str | BotSpec, position: Position, *, cap_s: float | None = None, models: Sequence[Model] = ()
) -> Choice:
    """Return the move that a bot plays here, after at most `cap_s` seconds of thought.

    One of `models` replaces the shipped human model of its game.
    """
    spec = (parse_bot(bot) if isinstance(bot, str) else bot).for_game(position.game)
    if position.outcome:
        raise BadInput("The match is already over, so there is no move to make.")
    if spec.is_outside:
        raise BadBot(f"A {spec.kind} bot runs in a process of its own, so `choose` cannot ask it.")
    moves, rng = list(position.legal), _rng(spec, position)
    rng.shuffle(moves)
    if spec.kind == "random":
        return Choice(moves[0])
    from plyground_ai.bots import thinking  # Here, so that only a process that searches loads Numba.

    return thinking.think(spec, position, moves, rng, cap_s, models)


def warm_up() -> None:
    """Load or compile every kernel, so that no move has to wait for it."""
    from plyground_ai.bots import thinking

    thinking.load_all()


def _rng(spec: BotSpec, position: Position) -> random.Random:
    """Return a bot's randomness. Under a seed it depends on the moves and on nothing else."""
    if spec.seed is None:
        return random.Random()
    return random.Random(f"{spec.seed} {position.game.name} {format_moves(position.moves)}")
