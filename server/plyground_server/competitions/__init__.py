"""Competitions: series of matches that end in a ranking."""
