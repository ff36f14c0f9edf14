"""The solver's transposition table: bounds on the exact scores of positions that were searched before.

There are two tables. Positions with few cells left are numerous and only briefly useful, so each thread
keeps them in one that is small enough for the processor's cache. Threads share the large one without
locks, since an entry is a single word. A bucket has two entries: the first is kept for the position
that took the most work, and the second goes to the latest.
"""

from plyground_ai.kernels.board import SCRAMBLE
from plyground_ai.kernels.grid import Grid
from plyground_ai.kernels.intrinsics import bit_length, prefetch, words
from plyground_ai.kernels.jit import inline
from plyground_ai.kernels.solver.layout import BUSY_TABLE, LARGE_BITS, LARGE_TABLE
from plyground_ai.kernels.workspace import TABLE

FEW_CELLS = 20
SMALL_BITS, BUSY_BITS = 17, 10

# A code is a position's hash. Its high bits choose the bucket and its low bits are stored as the tag.
# Together they are all of its bits, so no two positions can be mistaken for each other.
FEWEST_CODE_BITS = 49
# An entry is tag, work, lower bound, upper bound. An all-zero entry has the trivial bounds -32 and 32.
TAG_SHIFT, WORK_SHIFT, LOWER_SHIFT = 17, 12, 6
WORK, FIELD, OFFSET = 0x1F, 0x3F, 32


@inline
def code_bits(grid: Grid) -> int:
    return max(FEWEST_CODE_BITS, grid.columns * (grid.rows + 1))


@inline
def code_of(key: int, grid: Grid) -> int:
    return key * SCRAMBLE & (2 << code_bits(grid) - 1) - 1


@inline
def bucket(code: int, discs: int, grid: Grid, address: int) -> int:
    """Return its address."""
    work, is_small = words(address), discs >= grid.columns * grid.rows - FEW_CELLS
    bits: int = SMALL_BITS if is_small else work[LARGE_BITS]
    table: int = address + 8 * TABLE if is_small else work[LARGE_TABLE]
    return table + 16 * (code >> code_bits(grid) - bits & (1 << bits) - 1)


@inline
def expect(code: int, discs: int, grid: Grid, address: int) -> None:
    prefetch(bucket(code, discs, grid, address))


@inline
def is_for(entry: int, code: int) -> bool:
    return (entry ^ code << TAG_SHIFT) >> TAG_SHIFT == 0


@inline
def probe(code: int, discs: int, grid: Grid, address: int) -> tuple[int, int]:
    """Return the lower and the upper bound on a position's score."""
    entries = words(bucket(code, discs, grid, address))
    first, second = entries[0], entries[1]
    entry = second if is_for(second, code) else 0
    entry = first if is_for(first, code) else entry
    return (entry >> LOWER_SHIFT & FIELD) - OFFSET, OFFSET - (entry & FIELD)


@inline
def store(code: int, discs: int, lower: int, upper: int, nodes: int, grid: Grid, address: int) -> None:
    entries, effort = words(bucket(code, discs, grid, address)), min(WORK, bit_length(nodes))
    entry = code << TAG_SHIFT | effort << WORK_SHIFT | lower + OFFSET << LOWER_SHIFT | OFFSET - upper
    first, second = entries[0], entries[1]
    same = is_for(first, code)
    keep_first = (not same) & (effort < first >> WORK_SHIFT & WORK)
    entries[0] = first if keep_first else entry
    entries[1] = entry if keep_first else second if same else first


@inline
def busy_slot(code: int, address: int) -> int:
    """Return the address of the word in which a thread notes that it is searching a position."""
    table: int = words(address)[BUSY_TABLE]
    return table + 8 * (code >> 30 & (1 << BUSY_BITS) - 1)
