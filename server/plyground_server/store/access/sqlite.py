"""A SQLite file: one server, and any number of commands beside it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock, Timeout

from plyground_games import BadInput
from plyground_server.store.access import backend
from plyground_server.store.access.backend import UnusableDatabase

_OLDEST = (3, 35)
_SHRUNK_LOG_BYTES = 64 * 1024 * 1024


def require_sqlite() -> None:
    if sqlite3.sqlite_version_info < _OLDEST:
        raise BadInput(
            f"Plyground needs SQLite 3.35 or newer, but this Python has {sqlite3.sqlite_version}. "
            "Use a Python that brings its own, such as conda-forge's or uv's."
        )


class SqliteFile:
    shared = False

    def __init__(self, path: Path) -> None:
        require_sqlite()
        self.path, self.name = path, str(path)
        self._server_lock = FileLock(f"{path}.lock", thread_local=False)
        self._write_lock = FileLock(f"{path}.write.lock", timeout=backend.BUSY_TIMEOUT_S, poll_interval=0.002)
        self.writer = _engine(path, writes=True)
        self.reader = _engine(path, writes=False)

    def inspect(self) -> tuple[set[str], str | None]:
        if not self.path.exists():
            return set(), None
        if self.path.is_dir():
            raise UnusableDatabase(self.path, "it is a folder")
        if self.path.stat().st_size == 1:  # SQLite would take it for an empty database.
            raise UnusableDatabase(self.path, "it is not a Plyground database")
        # The last connection to close folds a write-ahead log into the file, unless it is read-only.
        with closing(_connect(self.path, "ro" if Path(f"{self.path}-wal").exists() else "rw")) as db:
            tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
            if "alembic_version" not in tables:
                return tables, None
            return tables, db.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0]

    def claim(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._server_lock.acquire(blocking=False)
        except Timeout:
            raise UnusableDatabase(
                self.path,
                "another Plyground server is using it. A SQLite file serves one; several need PostgreSQL",
            ) from None

    def is_served(self) -> bool:
        if self._server_lock.is_locked or not Path(self._server_lock.lock_file).exists():
            return False
        try:
            with self._server_lock.acquire(blocking=False):
                return False
        except Timeout:
            return True
        except OSError:  # We may only read here. An open database has a write-ahead log.
            return Path(f"{self.path}-wal").exists()

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """Processes take turns: SQLite before 3.51.3 can corrupt a WAL file if not."""
        with self._write_lock, self.writer.begin() as connection:
            yield connection

    @contextmanager
    def migrating(self) -> Iterator[sa.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        # With foreign keys on, rebuilding a table would delete the rows that refer to it.
        engine = _engine(self.path, writes=True, foreign_keys=False)
        try:
            with self._write_lock, engine.begin() as connection:
                yield connection
        finally:
            engine.dispose()

    def copy_to(self, empty_file: Path) -> None:
        """Copy the database as one reader sees it, which holds up no writer."""
        with closing(_connect(self.path, "rw")) as connection:
            connection.execute("VACUUM INTO ?", [str(empty_file)])

    def close(self) -> None:
        self.reader.dispose()
        self.writer.dispose()
        self._server_lock.release()


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    is_writable = os.access(path.parent, os.W_OK) and os.access(path, os.W_OK)
    if mode != "rwc" and not is_writable and not Path(f"{path}-wal").exists():
        mode = "ro&immutable=1"  # Otherwise SQLite would want to make files beside it.
    return sqlite3.connect(
        f"{path.as_uri()}?mode={mode}",
        uri=True,
        timeout=backend.BUSY_TIMEOUT_S,
        isolation_level=None,  # The driver's own transactions would leave DDL outside them.
        cached_statements=256,
        check_same_thread=False,
    )


def _engine(path: Path, *, writes: bool, foreign_keys: bool = True) -> sa.Engine:
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(path)),
        creator=lambda: _connect(path, "rwc" if writes else "rw"),
        hide_parameters=True,
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        if writes:
            connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")  # NORMAL can lose commits in a power cut.
        # Live matches change the same pages again and again. Each is copied back only once a checkpoint.
        connection.execute("PRAGMA wal_autocheckpoint = 4000")
        connection.execute("PRAGMA cache_size = -8192")
        connection.execute(f"PRAGMA journal_size_limit = {_SHRUNK_LOG_BYTES}")
        connection.execute(f"PRAGMA foreign_keys = {int(foreign_keys)}")

    @sa.event.listens_for(engine, "begin")
    def start(connection: sa.Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return engine
