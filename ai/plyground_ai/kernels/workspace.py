"""The memory of one search: its counters, a stop flag, scratch space, the human model and a table.

Kernels get its address, and index it with the constants below.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np

from plyground_ai.deadline import Deadline, interrupt

NODES, LEAVES, STOP = range(3)
# From here to the frames, each search keeps settings of its own.
SETTINGS = 3
# Each ply has a frame of its own, so that recursion needs no allocation.
FRAMES, FRAME_WORDS, MAX_PLIES = 64, 32, 64
MODEL, MODEL_WORDS = FRAMES + FRAME_WORDS * MAX_PLIES, 192
TABLE = MODEL + MODEL_WORDS


class Workspace:
    def __init__(self, table_words: int = 0) -> None:
        # On Linux, NumPy asks for huge pages for a large array, which spares the table TLB misses.
        self.words = np.zeros(TABLE + table_words, dtype=np.int64)
        self.address: int = self.words.ctypes.data

    @property
    def nodes(self) -> int:
        return int(self.words[NODES])

    @property
    def leaves(self) -> int:
        return int(self.words[LEAVES])

    @property
    def stopped(self) -> bool:
        """Whether time ran out, which makes the last kernel's answer meaningless."""
        return bool(self.words[STOP])

    @contextmanager
    def stopping_at(self, deadline: Deadline) -> Iterator[None]:
        """Raise the stop flag at the deadline. Kernels release the GIL, so a thread can."""
        self.words[STOP] = 0
        if deadline.remaining_s is None:
            yield
            return
        stop = interrupt.get().on_set = partial(self.words.__setitem__, STOP, 1)
        timer = threading.Timer(deadline.remaining_s or 0, stop)
        timer.start()
        try:
            yield
        finally:
            interrupt.get().on_set = lambda: None
            timer.cancel()
            timer.join()
