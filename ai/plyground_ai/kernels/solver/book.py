"""Exact scores of the positions with twelve discs, from the `bitbully-databases` package.

Its file is a sorted list of five-byte entries: a position as a signed big-endian number, then
100 minus the plies left, negative if the first player loses, or 0 for a draw. It holds one of each
two mirror images, and no position in which the side to move can win at once.
"""

from plyground_ai.kernels.board import score_at
from plyground_ai.kernels.grid import ACROSS, mirrored
from plyground_ai.kernels.intrinsics import octets
from plyground_ai.kernels.jit import inline
from plyground_ai.kernels.solver.boards import SolverBoard

BOOK_DISCS = 12
ENTRY_BYTES = 5
MISSING = 1000


@inline
def spelled(first: int, second: int) -> int:
    """Encode a position as the book does, column by column from the left and from the bottom up.

    The bits 10 and 11 are the players' discs, and 0 ends a column.
    """
    bits = 0
    for column in range(7):
        cell = 1 << ACROSS * column
        while cell & (first | second):
            bits = bits << 2 | (0b10 if cell & first else 0b11)
            cell <<= 1
        bits <<= 1
    bits <<= 1
    return bits - (bits >> 31 << 32)


@inline
def find(position: int, book: int, entries: int) -> int:
    low, high = 0, entries
    while low < high:
        middle = (low + high) >> 1
        entry = octets(book + ENTRY_BYTES * middle)
        found = int(entry[0]) << 24 | (entry[1] & 0xFF) << 16 | (entry[2] & 0xFF) << 8 | entry[3] & 0xFF
        if found == position:
            return int(entry[4])
        low, high = (middle + 1, high) if found < position else (low, middle)
    return MISSING


@inline
def look_up(board: SolverBoard, book: int, entries: int) -> int:
    """Return the score of a position with twelve discs, or MISSING."""
    value = find(spelled(board.mine, board.theirs), book, entries)
    if value == MISSING:
        value = find(spelled(mirrored(board.mine), mirrored(board.theirs)), book, entries)
    if value == MISSING or value == 0:
        return value
    score = score_at(42, BOOK_DISCS + 100 - abs(value))
    return score if value > 0 else -score
