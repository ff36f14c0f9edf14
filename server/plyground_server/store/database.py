"""Opening a database: finding it, making sure that it is ours, and bringing it up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic.migration import MigrationContext
from filelock import FileLock, Timeout

import plyground_migrations
from plyground_games import BadInput
from plyground_server.store import log

BUSY_TIMEOUT_S = 5.0
_OUR_TABLES = {"alembic_version", "players", "matches", "events"}
# The last revision that made the derived tables anew.
_INDEXED_SINCE = "0004"


class UnusableDatabase(BadInput):
    def __init__(self, path: object, reason: object) -> None:
        super().__init__(f"Cannot use the database {path}: {reason}.")


class Database:
    """An open database at today's revision, with one engine that writes and one that reads."""

    def __init__(self, location: str, *, serving: bool = False, creating: bool = False) -> None:
        """Open a path or a SQLAlchemy URL. A server creates it if need be, and keeps other servers out."""
        creating |= serving
        self.path = _path_of(location)
        self._server_lock = FileLock(f"{self.path}.lock", thread_local=False)
        self._write_lock = FileLock(f"{self.path}.write.lock", timeout=BUSY_TIMEOUT_S, poll_interval=0.002)
        self.writer = _engine(self.path, begin="BEGIN IMMEDIATE")
        self.reader = _engine(self.path, begin="BEGIN")
        with self.explaining_failure():
            revision = _revision_of(self.path) if self.path.exists() else None
            if creating:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            elif revision is None:
                raise UnusableDatabase(self.path, "no match has been stored there yet")
            if serving:
                self._server_lock.acquire(blocking=False)
            if creating or revision != plyground_migrations.revisions()[-1]:
                with self._write_lock:
                    _migrate(self.path)

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """Run a transaction. Processes take turns: SQLite before 3.51.3 can corrupt a WAL file if not."""
        with self._write_lock, self.writer.begin() as connection:
            yield connection

    def close(self) -> None:
        self.reader.dispose()
        self.writer.dispose()
        self._server_lock.release()

    @contextmanager
    def explaining_failure(self) -> Iterator[None]:
        """Close the database if the block fails on it, and say why in one line."""
        try:
            yield
        except (OSError, sqlite3.Error, sa.exc.DBAPIError) as error:
            self.close()
            raise UnusableDatabase(self.path, _reason(error)) from None


def _reason(error: Exception) -> object:
    if isinstance(error, Timeout):
        return "another Plyground server or command is using it"
    if isinstance(error, OSError):
        return f"it is not writable ({error.strerror})"
    return error.orig if isinstance(error, sa.exc.DBAPIError) else error


def _path_of(location: str) -> Path:
    path: str | None = location
    if "://" in location:
        try:
            url = sa.make_url(location)
        except (sa.exc.ArgumentError, ValueError):
            raise UnusableDatabase("URL", "it is not a SQLAlchemy URL") from None
        if url.get_backend_name() != "sqlite":
            raise UnusableDatabase(url.render_as_string(), "only SQLite is supported")
        path = url.database
    if not path or path == ":memory:":
        raise UnusableDatabase(repr(location), "it must be a file, since every match is stored")
    return Path(path).expanduser().resolve()


def _revision_of(path: Path) -> str | None:
    """Return an existing file's revision, or None if it is empty. Refuse it, untouched, if not ours."""
    if path.is_dir():
        raise UnusableDatabase(path, "it is a folder")
    # The last connection to close folds a write-ahead log into the file, unless it is read-only.
    mode = "ro" if Path(f"{path}-wal").exists() else "rw"
    with closing(sqlite3.connect(f"{path.as_uri()}?mode={mode}", uri=True, timeout=BUSY_TIMEOUT_S)) as db:
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
        # SQLite takes a file of one byte for an empty database.
        if not tables and path.stat().st_size != 1:
            return None
        if not tables >= _OUR_TABLES:
            raise UnusableDatabase(path, "it is not a Plyground database")
        (revision,) = db.execute("SELECT max(version_num) FROM alembic_version").fetchone()
    if revision not in plyground_migrations.revisions():
        raise UnusableDatabase(path, "a newer release wrote it, so upgrade Plyground")
    return str(revision)


def _migrate(path: Path) -> None:
    """Apply all missing revisions or none. This also shows that the file can be written."""
    # With foreign keys on, rebuilding a table would delete the rows that refer to it.
    engine = _engine(path, begin="BEGIN IMMEDIATE", foreign_keys=False)
    try:
        with engine.begin() as connection:
            was = MigrationContext.configure(connection).get_current_revision()
            plyground_migrations.upgrade(connection)
            if was is not None and was < _INDEXED_SINCE:
                log.index_all(connection)
            connection.exec_driver_sql("UPDATE alembic_version SET version_num = version_num")
    finally:
        engine.dispose()


def _engine(path: Path, *, begin: str, foreign_keys: bool = True) -> sa.Engine:
    # The driver's own transactions would leave DDL outside them, so we issue BEGIN ourselves.
    options = {"isolation_level": None, "timeout": BUSY_TIMEOUT_S}
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(path)), connect_args=options, hide_parameters=True
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")  # NORMAL can lose commits in a power cut.
        connection.execute(f"PRAGMA foreign_keys = {int(foreign_keys)}")

    @sa.event.listens_for(engine, "begin")
    def start(connection: sa.Connection) -> None:
        connection.exec_driver_sql(begin)

    return engine
