"""Puzzles: positions with one right move at every step, found in matches and proven by the solver."""
