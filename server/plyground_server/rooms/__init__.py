"""Matches in play: their rooms, their subscriptions, and the bots whose turn it is."""
