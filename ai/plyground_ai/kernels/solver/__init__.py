"""The exact Connect Four solver's kernels. `search.py` is the place to start reading."""
