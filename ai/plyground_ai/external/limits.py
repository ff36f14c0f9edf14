"""The limits on an outside bot, and the forfeit when it breaks one."""

from dataclasses import dataclass
from typing import Literal

Fault = Literal["crash", "illegal_move", "memory", "output", "time"]

# An answer takes a moment to cross the pipe, and a busy machine takes more.
GRACE_S = 0.25
LOADING_S = 30.0


@dataclass(frozen=True, slots=True)
class ResourceLimits:
    """`bank_s` is Kaggle's: what its agents may use in one match beyond their time a move."""

    move_s: float = 2.0
    bank_s: float = 60.0
    memory_mib: int = 2048
    output_bytes: int = 1024 * 1024


class Forfeit(Exception):
    """A bot failed to move. `printed` ends with its traceback, if it had one."""

    def __init__(self, fault: Fault, reason: str, printed: str = "") -> None:
        super().__init__(fault, reason, printed)
        self.fault = fault
        self.reason = reason
        self.printed = printed

    def __str__(self) -> str:
        return self.reason
