"""Which search serves a spec, and how deep it goes."""

from collections.abc import Callable, Sequence

from plyground_ai.choice import Choice
from plyground_ai.compiled.boards import BOARDS
from plyground_ai.compiled.jit import one_compiler_at_a_time
from plyground_ai.limits import Deadline
from plyground_ai.search import generic, tuned
from plyground_ai.spec import BotSpec
from plyground_games import Game, Position, game_named

DEFAULT_PLY = 6
# A game no longer than this is searched to its end by default.
SHORT_GAME_PLIES = 9

Search = Callable[[Sequence[int], Deadline], Choice]


def max_ply(spec: BotSpec, game: Game) -> int:
    if spec.ply is not None:
        return spec.ply
    return game.max_plies if spec.time is not None or game.max_plies <= SHORT_GAME_PLIES else DEFAULT_PLY


def prepare(spec: BotSpec, position: Position) -> Search:
    """Return a search that is ready to run, so that no deadline has to cover compiling.

    It takes the legal moves in the order in which ties are broken.
    """
    ply, prune = max_ply(spec, position.game), spec.kind == "alphabeta"
    if position.game.name in BOARDS:
        return tuned.TunedSearch(position, ply, prune=prune).choose

    def search(moves: Sequence[int], deadline: Deadline) -> Choice:
        searcher = generic.Impatient(lambda _: 0.0, moves, prune=prune)
        *_, deepest = generic.deepen(searcher, position, ply, deadline)
        return deepest

    return search


def load_all() -> None:
    with one_compiler_at_a_time():
        for game in map(game_named, BOARDS):
            tuned.load(game, prune=True)
            tuned.load(game, prune=False)
