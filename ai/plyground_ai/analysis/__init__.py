"""Explaining play: the mistakes of a match, and the tree of a search."""
