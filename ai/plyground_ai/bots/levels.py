"""Names for bots, for people who do not think in plies. docs/levels.md has their measured strength."""

# Each level below `perfect`, weakest first: its bot for Connect Four, and for tic-tac-toe.
LEVELS = {
    "beginner": {"connect-four": "human:level=casual", "tic-tac-toe": "human"},
    "easy": {"connect-four": "human", "tic-tac-toe": "perfect:gamble=1"},
    "medium": {"connect-four": "alphabeta:gamble=0.55,ply=4", "tic-tac-toe": "perfect:gamble=0.7"},
    "hard": {"connect-four": "alphabeta:gamble=0.2,ply=6", "tic-tac-toe": "perfect:gamble=0.45"},
    "expert": {"connect-four": "perfect:gamble=0.12", "tic-tac-toe": "perfect:gamble=0.2"},
}

# Each level's rating on a server: the measured spacing, with the `human` bot at 1500.
RATINGS = {
    game: dict(zip((*LEVELS, "perfect"), ratings, strict=True))
    for game, ratings in {
        "connect-four": (1297, 1500, 1750, 1993, 2185, 2466),
        "tic-tac-toe": (1500, 1538, 1566, 1596, 1629, 1662),
    }.items()
}
