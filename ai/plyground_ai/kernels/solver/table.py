"""The solver's transposition table: bounds on the exact scores of positions that were searched before.

There are two tables. Positions with many discs are numerous and only briefly useful, so theirs is small
enough to stay in the processor's cache. A bucket has two entries of one word: the first is kept
for the position that took the most work, and the second goes to the latest.
"""

from plyground_ai.kernels.board import SCRAMBLE
from plyground_ai.kernels.connect_four import ConnectFourBoard
from plyground_ai.kernels.grid import mirrored
from plyground_ai.kernels.intrinsics import bit_length, prefetch, words
from plyground_ai.kernels.jit import inline
from plyground_ai.kernels.workspace import TABLE

MANY_DISCS = 22
SMALL_BITS, LARGE_BITS = 17, 21
TABLE_WORDS = (2 << SMALL_BITS) + (2 << LARGE_BITS)

# A code is a position's hash. Its high bits choose the bucket and its low bits are stored as the tag.
# They overlap, so no two positions can be mistaken for each other.
CODE_BITS, TAG_BITS = 49, 40
# An entry is tag, work, lower bound, upper bound. An all-zero entry has the trivial bounds -32 and 32.
TAG_SHIFT, WORK_SHIFT, LOWER_SHIFT, FIELD, OFFSET = 18, 12, 6, 0x3F, 32


@inline
def shared_key(board: ConnectFourBoard) -> int:
    """Return one key for a position and its mirror image."""
    return min(board.key(), mirrored(board.key()))


@inline
def code_of(key: int) -> int:
    return key * SCRAMBLE & (1 << CODE_BITS) - 1


@inline
def bucket(code: int, discs: int) -> int:
    if discs >= MANY_DISCS:
        return TABLE + (2 << LARGE_BITS) + 2 * (code >> CODE_BITS - SMALL_BITS)
    return TABLE + 2 * (code >> CODE_BITS - LARGE_BITS)


@inline
def expect(code: int, discs: int, address: int) -> None:
    prefetch(address + 8 * bucket(code, discs))


@inline
def probe(code: int, discs: int, address: int) -> tuple[int, int]:
    """Return the lower and the upper bound on a position's score."""
    work, place, tag = words(address), bucket(code, discs), code & (1 << TAG_BITS) - 1
    first, second = work[place], work[place + 1]
    entry = (first if first >> TAG_SHIFT == tag else 0) | (second if second >> TAG_SHIFT == tag else 0)
    return (entry >> LOWER_SHIFT & FIELD) - OFFSET, OFFSET - (entry & FIELD)


@inline
def store(code: int, discs: int, lower: int, upper: int, nodes: int, address: int) -> None:
    work, place, tag = words(address), bucket(code, discs), code & (1 << TAG_BITS) - 1
    effort = bit_length(nodes)
    entry = tag << TAG_SHIFT | effort << WORK_SHIFT | lower + OFFSET << LOWER_SHIFT | OFFSET - upper
    first, second = work[place], work[place + 1]
    same = first >> TAG_SHIFT == tag
    keep_first = (not same) & (effort < first >> WORK_SHIFT & FIELD)
    work[place] = first if keep_first else entry
    work[place + 1] = entry if keep_first else second if same else first
