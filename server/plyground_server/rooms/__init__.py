"""Matches in play: their rooms, their audience, and the bots whose turn it is."""
