"""The search against a fallible opponent: the bot maximises, and the opponent's moves are averaged.

Values are the bot's expected result in whole numbers: 0 a loss, WON a win, and half of it a draw.
"""

import math

from plyground_ai.kernels.alphabeta import TABLE_BITS, alphabeta, slot_of
from plyground_ai.kernels.board import UNIT, Board, lowest
from plyground_ai.kernels.human.predict import CERTAIN, PERFECT_SHARE, chances_at, predict
from plyground_ai.kernels.human.win_odds import win_log_odds
from plyground_ai.kernels.intrinsics import popcount, reals, words
from plyground_ai.kernels.jit import inline, kernel
from plyground_ai.kernels.workspace import LEAVES, NODES, STOP

WON = 1 << 30
OPEN = -1
# Set if the bot will not play a move that it can see losing, while it has another.
CAREFUL = TABLE_BITS + 1
# The values of an unstoppable threat at the ply limit. The bot never misses its win, but a person may.
NEARLY_WON, NEARLY_LOST = WON - 1000, WON // 12


@inline
def hope(board: Board, bots_turn: int) -> int:
    """Estimate the bot's expected result at the ply limit."""
    if board.winning() or not board.safe():
        to_move_wins = board.winning() != 0
        return NEARLY_WON if to_move_wins == (bots_turn != 0) else NEARLY_LOST
    return int(WON / (1 + math.exp(-win_log_odds(board, bots_turn))))


@inline
def can_win(board: Board, depth: int, address: int) -> bool:
    return alphabeta(board, depth, UNIT - 1, UNIT, address) >= UNIT


@inline
def leaf_value(board: Board, depth: int, bots_turn: int, address: int) -> int:
    """Count a node, and return its value if it is a leaf. Otherwise return OPEN."""
    work = words(address)
    work[NODES] += 1
    if board.playable() == 0:
        value = WON // 2
    elif depth == 0:
        value = hope(board, bots_turn)
    elif bots_turn and can_win(board, depth, address):
        value = WON
    else:
        return OPEN
    work[LEAVES] += 1
    return value


@inline
def candidates(board: Board, depth: int, address: int) -> int:
    """Return the cells that the bot may play. If CAREFUL, proven losses are left out unless all lose."""
    if not words(address)[CAREFUL]:
        return board.playable()
    cells, sound = board.playable(), 0
    while cells:
        if not can_win(board.play(lowest(cells)), depth - 1, address):
            sound |= lowest(cells)
        cells &= cells - 1
    return sound if sound else board.playable()


@inline
def most_promising(board: Board, cells: int) -> int:
    best, best_priority = 0, -1
    while cells:
        if board.move_priority(lowest(cells)) > best_priority:
            best, best_priority = lowest(cells), board.move_priority(lowest(cells))
        cells &= cells - 1
    return best


@inline
def take_likeliest(board: Board, address: int) -> tuple[int, int]:
    """Remove the likeliest remaining cell from the frame, and return it with its probability."""
    work, cells, first = words(address), board.playable(), chances_at(board)
    best, best_place = 0, first
    for place in range(first, first + popcount(cells)):
        if best == 0 or work[place] > work[best_place]:
            best, best_place = lowest(cells), place
        cells &= cells - 1
    chance, work[best_place] = work[best_place], 0
    return best, chance


@inline
def own_slot(board: Board, address: int) -> int:
    """This search's table lies after alpha-beta's. An entry is a key, then value, depth and exactness."""
    slot: int = slot_of(board.key(), address) + (2 << words(address)[TABLE_BITS])
    return slot


@kernel
def expectimax(board: Board, depth: int, alpha: int, bots_turn: int, last_cell: int, address: int) -> int:
    """Return the bot's expected result. One at or below alpha is only an upper bound."""
    work = words(address)
    value = leaf_value(board, depth, bots_turn, address)
    if value != OPEN or work[STOP]:
        return value

    if bots_turn:
        slot = own_slot(board, address)
        entry: int = work[slot + 1]
        if work[slot] == board.key() and entry >> 1 & 0x7F == depth and (entry & 1 or entry >> 8 <= alpha):
            return entry >> 8
        cells = candidates(board, depth, address)
        while cells:
            cell = most_promising(board, cells)
            cells ^= cell
            reply = expectimax(board.play(cell), depth - 1, max(alpha, value), 1 - bots_turn, cell, address)
            value = max(value, reply)
        work[slot], work[slot + 1] = board.key(), value << 8 | depth << 1 | (value > alpha)
        return value

    count, perfect = predict(board, last_cell, address), int(CERTAIN * reals(address)[PERFECT_SHARE])
    unseen = 0
    for index in range(count):
        unseen += work[chances_at(board) + index]
    whole, total, worst = unseen + perfect, 0, WON
    for _ in range(count):
        cell, chance = take_likeliest(board, address)
        unseen -= chance
        # Branch and bound: below this, even wins after all the remaining replies would not exceed alpha.
        needed = (alpha * whole - total - unseen * WON) // (chance + perfect)
        value = 0
        if not cell & board.winning():
            value = expectimax(board.play(cell), depth - 1, max(needed, OPEN), 1 - bots_turn, cell, address)
        if value <= needed:
            return alpha
        total, worst = total + chance * value, min(worst, value)
    return (total + perfect * worst) // whole
