"""Results proven without search, by the strategy of always playing on top of the opponent.

Pair off the empty cells of each column from the top. Whoever has just moved can then take the upper
cell of every pair, by answering in the same column. A column may have one playable cell left over,
and those are paired with each other, so we assume the worst: that the opponent gets them all.

The second player can always do this, and gets the even rows. The first player has an odd number
of cells to pair, so needs a threat on an odd row. Its column is paired from the threat downwards,
and no disc ever lands above the threat.
"""

from plyground_ai.kernels.connect_four import ConnectFourBoard
from plyground_ai.kernels.grid import BOTTOM, EVEN_ROWS, FULL, ODD_ROWS, above, any_fours
from plyground_ai.kernels.intrinsics import popcount
from plyground_ai.kernels.jit import inline


@inline
def claimed(after: ConnectFourBoard, own_threats: int, discs: int) -> int:
    """Return the cells that the side who just moved gets by following up, or 0 if it cannot.

    `after` has `discs` discs, and like every board is seen from the side to move: the opponent.
    """
    playable = after.playable()
    odd_threats = own_threats & ODD_ROWS & ~playable
    threat = odd_threats & -odd_threats
    foot = (threat >> 2 | threat >> 4) & BOTTOM
    first_player = -(discs & 1)
    rows = EVEN_ROWS ^ ((foot << 6) - foot) & first_player
    cells = rows & ~(after.mine | after.theirs | playable)
    return 0 if first_player & (threat == 0) else cells


@inline
def holds(after: ConnectFourBoard, own_threats: int, discs: int) -> bool:
    """Return whether following up leaves the opponent no line. Branch-free, so that it vectorises."""
    cells = claimed(after, own_threats, discs)
    left_to_them = FULL & ~(after.theirs | cells | above(own_threats & cells))
    return (cells != 0) & (any_fours(left_to_them) == 0)


@inline
def guaranteed(after: ConnectFourBoard, own_threats: int, discs: int) -> int:
    """Return the least that the follower scores, given that following up holds."""
    cells = claimed(after, own_threats, discs)
    sure_threats = own_threats & cells
    if sure_threats == 0:
        return 1 if any_fours(after.theirs | cells) else 0
    # The opponent delays the loss until only the cells under those threats are left, then must play one.
    never_filled = popcount(above(sure_threats)) + 2 * popcount(sure_threats & ~above(sure_threats)) - 2
    return 22 - (43 - never_filled) // 2
