"""Names for bots, for people who do not think in plies. docs/levels.md has their measured strength."""

# Each level below `perfect`, weakest first: its bot for Connect Four, and for tic-tac-toe.
LEVELS = {
    "beginner": {"connect-four": "human:level=casual", "tic-tac-toe": "human"},
    "easy": {"connect-four": "human:level=regular", "tic-tac-toe": "perfect:gamble=0.8"},
    "medium": {"connect-four": "alphabeta:gamble=0.5,ply=4", "tic-tac-toe": "perfect:gamble=0.6"},
    "hard": {"connect-four": "alphabeta:gamble=0.15,ply=6", "tic-tac-toe": "perfect:gamble=0.4"},
    "expert": {"connect-four": "perfect:gamble=0.1", "tic-tac-toe": "perfect:gamble=0.2"},
}
