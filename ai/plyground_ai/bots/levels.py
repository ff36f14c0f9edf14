"""Names for bots, for people who do not think in plies. docs/levels.md has their measured strength."""

from plyground_games import Game

# Each level below `perfect`, weakest first: its bot for Connect Four, and for tic-tac-toe.
LEVELS = {
    "beginner": {"connect-four": "human:level=casual", "tic-tac-toe": "human"},
    "easy": {"connect-four": "human", "tic-tac-toe": "perfect:gamble=1"},
    "medium": {"connect-four": "alphabeta:gamble=0.55,ply=4", "tic-tac-toe": "perfect:gamble=0.7"},
    "hard": {"connect-four": "alphabeta:gamble=0.2,ply=6", "tic-tac-toe": "perfect:gamble=0.45"},
    "expert": {"connect-four": "perfect:gamble=0.12", "tic-tac-toe": "perfect:gamble=0.2"},
}

# On other boards, by the most moves that a position has. Among very many, a gamble is nearly always fatal.
_OTHER_BOARDS = {
    9: ("alphabeta:gamble=0.55,ply=4", "alphabeta:gamble=0.25,ply=6", "alphabeta:gamble=0.1,ply=10"),
    25: ("alphabeta:gamble=0.55,ply=4", "alphabeta:gamble=0.25,ply=6", "alphabeta:gamble=0.1,ply=8"),
    100: ("alphabeta:gamble=0.4,ply=2", "alphabeta:gamble=0.1,ply=4", "alphabeta:ply=6,time=2"),
    225: ("alphabeta:gamble=0.4,ply=2", "alphabeta:ply=4", "alphabeta:ply=6,time=2"),
}


def bot_for(level: str, game: Game) -> str:
    if game.is_usual:
        return LEVELS[level][game.name]
    searchers = next(bots for most, bots in _OTHER_BOARDS.items() if game.highest_move <= most)
    return dict(zip(LEVELS, ("human:level=casual", "human", *searchers), strict=True))[level]


# Each level's rating on a server: the measured spacing, with the `human` bot at 1500.
RATINGS = {
    game: dict(zip((*LEVELS, "perfect"), ratings, strict=True))
    for game, ratings in {
        "connect-four": (1297, 1500, 1750, 1993, 2185, 2466),
        "tic-tac-toe": (1500, 1538, 1566, 1596, 1629, 1662),
    }.items()
}

# The name for "a bot of my own strength", which only a server can resolve.
EVEN = "even"
# From a level's rating up to the next, the stronger level's search gambles less and less. Its first
# `gamble` is the one at which it is as strong as the weaker level.
_SLOPES = {
    "connect-four": (
        ("alphabeta:gamble={},ply=4", 1550, 1.0, 1750, 0.55),
        ("alphabeta:gamble={},ply=6", 1750, 0.56, 1993, 0.2),
        ("perfect:gamble={}", 1993, 0.25, 2185, 0.12),
        ("perfect:gamble={}", 2185, 0.12, 2466, 0.0),
    ),
    "tic-tac-toe": (("perfect:gamble={}", 1538, 1.0, 1662, 0.0),),
}
_STEPS = 5


def _rungs(game: str) -> dict[str, int]:
    between = {
        spec.format(round(most + (least - most) * step / _STEPS, 2)): round(
            low + (high - low) * step / _STEPS
        )
        for spec, low, most, high, least in _SLOPES[game]
        for step in range(1, _STEPS)
    }
    return RATINGS[game] | between


# Every bot with a fixed rating: the levels, and the steps between them.
RUNGS = {game: _rungs(game) for game in RATINGS}


def bot_rated(game: Game, rating: float) -> str:
    """Return the bot that is nearest to a rating in the game's usual form. Other boards have only levels."""
    ratings = (RUNGS if game.is_usual else RATINGS)[game.name.partition(":")[0]]
    return min(ratings, key=lambda bot: abs(ratings[bot] - rating))
