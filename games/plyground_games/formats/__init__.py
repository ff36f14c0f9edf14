"""Matches in files. Each format has a module, and `formats` tells which one a file is in."""
