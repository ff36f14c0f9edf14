"""Kernels for the human model, and for the search that plays against it."""
