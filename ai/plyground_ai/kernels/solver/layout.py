"""Where the solver keeps things in its workspace."""

from plyground_ai.kernels.workspace import SETTINGS

# The book's address (0 for none) and length, the number of SIMD lanes, and the move-ordering weights.
BOOK, BOOK_ENTRIES, LANES, WEIGHTS = range(SETTINGS, SETTINGS + 4)
# A ply's frame has a row of eight words for each of these, with a word for each column.
THREATS, CODES, RANKS = 0, 8, 16
