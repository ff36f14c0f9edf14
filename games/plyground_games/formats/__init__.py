"""Matches in files. Each format has a module, and `files` detects which one a file is in."""
