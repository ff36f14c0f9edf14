"""What SQLite and PostgreSQL each have to provide."""

from contextlib import AbstractContextManager
from typing import Protocol

import sqlalchemy as sa

from plyground_games import BadInput

BUSY_TIMEOUT_S = 5.0


class UnusableDatabase(BadInput):
    def __init__(self, name: object, reason: object) -> None:
        super().__init__(f"Cannot use the database {name}: {reason}.")


class Backend(Protocol):
    name: str
    # Whether several servers can use it at once.
    shared: bool
    reader: sa.Engine
    writer: sa.Engine

    def inspect(self) -> tuple[set[str], str | None]:
        """Return the names of the tables and the revision, and change nothing."""

    def claim(self) -> None:
        """Keep other servers out, if they cannot share it."""

    def is_served(self) -> bool:
        """Whether a server other than this process is using it."""

    def writing(self) -> AbstractContextManager[sa.Connection]: ...

    def migrating(self) -> AbstractContextManager[sa.Connection]:
        """Run a transaction that can change tables, in one process at a time."""

    def close(self) -> None: ...
