"""A built-in bot's move."""

import random
from collections.abc import Sequence

from plyground_ai.bots.spec import BotSpec
from plyground_ai.choice import Choice
from plyground_ai.human.model import Model
from plyground_games import Game, Position, format_moves

# Rises whenever a seeded bot may answer differently, and is stored with each match.
ENGINE_VERSION = 2
# At its best, alpha-beta visits about the moves to the power of half the ply. This is Connect Four to ply 8.
_QUICK_LEAVES, _QUICK_GAME_PLIES = 7**4, 9


def choose_here(spec: BotSpec, position: Position, cap_s: float | None, models: Sequence[Model]) -> Choice:
    """Search in this process. The spec is no level, and the match is not over."""
    moves, rng = list(position.legal), _rng(spec, position)
    rng.shuffle(moves)
    if spec.kind == "random":
        return Choice(moves[0])
    from plyground_ai.bots import thinking  # Here, so that only a process that searches loads Numba.

    return thinking.think(spec, position, moves, rng, cap_s, models)


def is_quick(spec: BotSpec, game: Game) -> bool:
    """Whether a bot answers within milliseconds in any position, as the usual levels up to `hard` do."""
    spec = spec.for_game(game)
    if spec.textbook or spec.eval or spec.exploits:
        return False
    ply = min(game.max_plies, spec.ply or (game.max_plies if spec.time else 6))
    is_shallow = spec.kind == "alphabeta" and game.highest_move ** ((ply + 1) // 2) <= _QUICK_LEAVES
    return spec.kind in ("random", "human") or is_shallow or game.max_plies <= _QUICK_GAME_PLIES


def warm_up() -> None:
    """Load or compile every kernel, so that no move has to wait for it."""
    from plyground_ai.bots import thinking

    thinking.load_all()


def _rng(spec: BotSpec, position: Position) -> random.Random:
    """Return a bot's randomness. Under a seed it depends on the moves and on nothing else."""
    if spec.seed is None:
        return random.Random()
    return random.Random(f"{spec.seed} {position.game.name} {format_moves(position.moves, position.game)}")
