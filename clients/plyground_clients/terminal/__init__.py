"""Matches in a terminal: in colour on a screen, and as plain text in a pipe."""
