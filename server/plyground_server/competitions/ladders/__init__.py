"""Ladders: rated competitions between bots."""
