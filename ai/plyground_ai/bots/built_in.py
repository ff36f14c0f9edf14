"""A built-in bot's move."""

import random
from collections.abc import Sequence

from plyground_ai.bots.levels import LEVELS
from plyground_ai.bots.spec import BotSpec
from plyground_ai.choice import Choice
from plyground_ai.features import NEAR, WIDEST_FITTED
from plyground_ai.human.model import Model
from plyground_games import Game, Position, format_moves

# Each rises whenever a seeded bot may answer differently: any bot, one that uses the human model, or one
# with `threats`.
ENGINE_VERSION, MODEL_VERSION, THREATS_VERSION = 2, 1, 1
# At its best, alpha-beta visits about the moves to the power of half the ply. This is Connect Four to ply 8.
_QUICK_LEAVES, _QUICK_GAME_PLIES = 7**4, 9
# On a larger board the evaluation cannot find the middle, so a bot is told to open there.
_CELLS_WITH_A_WIDE_MIDDLE = 100


def engine_version(spec: BotSpec) -> int:
    """Return the version that is stored with a bot's matches. A new model changes no plain bot's."""
    uses_model = spec.needs_model or spec.kind in LEVELS
    return ENGINE_VERSION + MODEL_VERSION * uses_model + THREATS_VERSION * bool(spec.threats)


def choose_here(spec: BotSpec, position: Position, cap_s: float | None, models: Sequence[Model]) -> Choice:
    """Search in this process. The spec is no level, and the match is not over."""
    moves, rng = list(position.legal), _rng(spec, position)
    rng.shuffle(moves)
    if spec.kind == "random":
        return Choice(moves[0])
    if position.game.highest_move > WIDEST_FITTED:
        near = _near_the_pieces(position)
        moves.sort(key=lambda move: move not in near)
        if not position.moves and len(moves) > _CELLS_WITH_A_WIDE_MIDDLE:
            del moves[len(near) :]
    from plyground_ai.bots import thinking  # Here, so that only a process that searches loads Numba.

    return thinking.think(spec, position, moves, rng, cap_s, models)


def _near_the_pieces(position: Position) -> set[int]:
    """Of equally good squares on a large board, a bot prefers these. On an empty one they are the middle."""
    columns, reach = position.game.columns, range(-NEAR, NEAR + 1)
    middle = position.game.rows // 2 * columns + columns // 2
    pieces = [divmod(cell, columns) for cell in [move - 1 for move in position.moves] or [middle]]
    around = {(row + down, column + across) for row, column in pieces for down in reach for across in reach}
    return {row * columns + column + 1 for row, column in around if 0 <= column < columns}


def is_quick(spec: BotSpec, game: Game) -> bool:
    """Whether a bot answers within milliseconds in any position, as the usual levels up to `hard` do."""
    spec = spec.for_game(game)
    if spec.textbook or spec.eval or spec.exploits or spec.threats:
        return False
    ply = min(game.max_plies, spec.ply or (game.max_plies if spec.time else 6))
    is_shallow = spec.kind == "alphabeta" and game.highest_move ** ((ply + 1) // 2) <= _QUICK_LEAVES
    return spec.kind in ("random", "human") or is_shallow or game.max_plies <= _QUICK_GAME_PLIES


def warm_up(share: int = 0, shares: int = 1) -> None:
    """Load or compile every kernel, so that no move has to wait. Several processes can each take a share."""
    from plyground_ai.bots import warming

    warming.load_everything(share, shares)


def warm_up_levels(share: int, shares: int) -> bool:
    """Like `warm_up`, but compile only what the levels need. Return whether nothing else is left."""
    from plyground_ai.bots import warming

    return warming.load_levels(share, shares)


def _rng(spec: BotSpec, position: Position) -> random.Random:
    """Return a bot's randomness. Under a seed it depends on the moves and on nothing else."""
    if spec.seed is None:
        return random.Random()
    return random.Random(f"{spec.seed} {position.game.name} {format_moves(position.moves, position.game)}")
