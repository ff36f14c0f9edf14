"""Wins by force: every move of the attacker is a four or an open three, and every defence is tried.

A four must be blocked. An open three can be met only by a block in its own lines, or by a four: after any
other move, the attacker makes a four that cannot be stopped. So what this finds is a proof.

Most wins are *connected*: each threat is in line with the one before it. Those cost far less to look for.
"""

from plyground_ai.kernels.intrinsics import words
from plyground_ai.kernels.jit import inline, kernel
from plyground_ai.kernels.threats.board import (
    BEST_CELL,
    CELL,
    CELL_BITS,
    END,
    FIRST_CELL,
    FRAME_WORDS,
    FRAMES,
    HASH,
    LAST_PLY,
    NODE_LIMIT,
    PLIES,
    PROOFS,
    REACH,
    STEPS,
    candidate,
    count,
    find,
    lift,
    place,
    slot_in,
    take_best,
    threat_at,
)
from plyground_ai.kernels.threats.shapes import FORCES, THREATENS, UNSTOPPABLE, WINS
from plyground_ai.kernels.workspace import NODES, STOP

# What a move takes of the attacker's budget.
FOUR_COST, THREE_COST = 1, 2
UNDECIDED = -1
# Where the attacker may play: always anywhere, or anywhere for now and connected from then on, or else in
# line with the cell of that number.
ANYWHERE, CONNECTED = 0, 1


@inline
def has_given_up(board: int) -> bool:
    state = words(board)
    return bool(state[STOP] != 0 or state[NODES] > state[NODE_LIMIT])


@inline
def settled(board: int, attacker: int, budget: int) -> int:
    """Return the plies to the attacker's win, or 0, if the threats on the board decide that."""
    mover = words(board)[PLIES] & 1
    plies = UNDECIDED
    if count(board, mover, WINS):
        plies = 1
    elif count(board, 1 - mover, WINS):
        plies = 2 if count(board, 1 - mover, WINS) > 1 else UNDECIDED
    elif count(board, mover, UNSTOPPABLE):
        plies = 3
    elif budget <= 0 if mover == attacker else not count(board, attacker, UNSTOPPABLE):
        return 0
    if plies == UNDECIDED:
        return plies
    return plies if (plies & 1 == 1) == (mover == attacker) else 0


@inline
def list_threats(board: int, weakest: int, where: int, frame: int) -> int:
    """Write the attacker's candidates into a frame, and return where they end."""
    state = words(board)
    attacker, end = state[PLIES] & 1, frame
    if where <= CONNECTED:
        for cell in range(FIRST_CELL, state[END]):
            if threat_at(board, cell, attacker) >= weakest:
                state[end] = candidate(board, cell)
                end += 1
        return end
    for step in STEPS:
        for offset in range(-state[REACH], state[REACH] + 1):
            if threat_at(board, where + offset * step, attacker) >= weakest:
                state[end] = candidate(board, where + offset * step)
                end += 1
    return end


@inline
def list_defences(board: int, frame: int) -> int:
    """Write what may meet an open three into a frame, and return where that ends."""
    state, end = words(board), frame
    for cell in range(FIRST_CELL, state[END]):
        if max(threat_at(board, cell, 0), threat_at(board, cell, 1)) >= FORCES:
            state[end] = candidate(board, cell)
            end += 1
    return end


@kernel
def prove(board: int, attacker: int, budget: int, with_threes: int, where: int) -> int:
    """Return within how many plies the attacker wins, or 0 if no proof is found. Either side may be to move.

    After a proof that is longer than three plies, BEST_CELL has the attacker's move.
    """
    state = words(board)
    state[NODES] += 1
    # 1. The threats may leave nothing to search. If they do not, a win takes three plies or more.
    plies, plies_left = settled(board, attacker, budget), state[LAST_PLY] - state[PLIES]
    if plies != UNDECIDED or plies_left < 3:
        return plies if 0 < plies <= plies_left else 0
    # 2. A win holds whatever the budget, and a failure holds for any smaller one.
    mover, key = (
        state[PLIES] & 1,
        state[HASH] ^ ((state[LAST_PLY] << CELL_BITS | where) << 2 | attacker << 1 | with_threes),
    )
    slot = slot_in(PROOFS, key)
    if state[slot] == key and (state[slot + 1] >> 24 or state[slot + 1] >> CELL_BITS >= budget):
        state[BEST_CELL] = state[slot + 1] & CELL
        return int(state[slot + 1] >> 24)
    # 3. The attacker needs one move that wins, and the defender one that holds.
    frame = FRAMES + FRAME_WORDS * state[PLIES]
    is_forced = count(board, 1 - mover, WINS)
    if is_forced:
        state[frame], end = find(board, 1 - mover, WINS), frame + 1
    elif mover == attacker:
        end = list_threats(board, THREATENS if with_threes and budget >= THREE_COST else FORCES, where, frame)
    else:
        end = list_defences(board, frame)
    plies = cell = 0
    for index in range(frame, end):
        cell = take_best(board, index, end)
        is_four, attacks = threat_at(board, cell, mover) >= FORCES, mover == attacker and not is_forced
        cost = (FOUR_COST if is_four else THREE_COST) if attacks else 0
        leads_on = where != ANYWHERE and (attacks or (mover == attacker and is_four))
        place(board, cell)
        rest = prove(board, attacker, budget - cost, with_threes, cell if leads_on else where)
        lift(board, cell)
        if has_given_up(board):
            return 0
        plies = max(plies, rest + 1) if rest else 0
        if (rest != 0) == (mover == attacker):
            break
    state[slot], state[slot + 1], state[BEST_CELL] = key, plies << 24 | budget << CELL_BITS | cell, cell
    return plies
