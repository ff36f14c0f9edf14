"""Reaching a database: opening it, its two kinds, group commits, and copies."""
