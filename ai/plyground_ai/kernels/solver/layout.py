"""Where the solver keeps things in its workspace. Each thread has one, and they share the large table."""

from plyground_ai.kernels.grid import Grid
from plyground_ai.kernels.workspace import SETTINGS

# The book's address (0 for none) and length; the number of SIMD lanes; the large table's address and size.
BOOK, BOOK_ENTRIES, LANES, LARGE_TABLE, LARGE_BITS = range(SETTINGS, SETTINGS + 5)
# With fewer discs than this, threads keep out of each other's way, by a table at this address.
SHARED_BELOW, BUSY_TABLE = range(LARGE_BITS + 1, LARGE_BITS + 3)
GRID = BUSY_TABLE + 1
WEIGHTS = GRID + len(Grid._fields)
# A ply's frame has a row for each of these, with a word for each column. Frames lie before the address.
THREATS, CODES, RANKS, FRAME_WORDS = 0, 16, 32, 48
