"""Moving a whole database to another, and backing one up."""

import os
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from plyground_games import BadInput
from plyground_server.store import heartbeat, schema
from plyground_server.store.access.backend import UnusableDatabase
from plyground_server.store.access.database import Database
from plyground_server.store.access.sqlite import SqliteFile

_CHUNK = 5000


def copy(source: str, target: str) -> dict[str, int]:
    """Copy everything into an empty database, or nothing. Return each table's number of rows."""
    with closing(Database(source)) as old, old.explaining_failure():
        if _is_being_served(old):
            raise BadInput(f"Stop the server on {old.backend.name} first, or its next moves would be lost.")
        return _copy(old, target)


def back_up(source: str, file: Path) -> None:
    """Write the database as it is at one instant to a new SQLite file, while servers go on."""
    if file.exists():
        raise BadInput(f"{file} exists already. A backup overwrites nothing.")
    draft = file.with_name(f".{file.name}.{os.getpid()}.part")
    try:
        draft.touch(0o600)  # It holds the hashes of the tokens, and the unlisted invitations.
    except OSError as error:
        raise BadInput(f"Cannot write {file}: {error.strerror}.") from None
    try:
        with closing(Database(source)) as old, old.explaining_failure():
            if isinstance(old.backend, SqliteFile):
                try:
                    old.backend.copy_to(draft)
                except sqlite3.Error as error:
                    raise BadInput(f"Cannot write {file}: {error}.") from None
            else:
                _copy(old, str(draft))
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.rename(file)
    finally:
        for suffix in ("", ".write.lock", "-wal", "-shm", "-journal"):
            Path(f"{draft}{suffix}").unlink(missing_ok=True)


def _is_being_served(database: Database) -> bool:
    try:
        database.backend.claim()
    except UnusableDatabase:
        return True
    with database.reader.connect() as connection:
        return database.backend.shared and bool(
            heartbeat.others(connection, "", heartbeat.true_time_ms(connection), {})
        )


def _copy(old: Database, target: str) -> dict[str, int]:
    with closing(Database(target, creating=True)) as new, new.explaining_failure():
        with old.snapshot() as reading, new.backend.migrating() as writing:
            if any(_count(writing, table) for table in (schema.players, schema.matches, schema.ladders)):
                raise BadInput(f"{new.backend.name} holds players or matches already. Copy to an empty one.")
            writing.execute(schema.heartbeats.delete())
            for table in schema.metadata.sorted_tables:
                rows = reading.execute(table.select().execution_options(yield_per=_CHUNK))
                (_stream if new.backend.shared else _insert)(writing, table, rows.partitions())
            counts = {table.name: _count(writing, table) for table in schema.metadata.sorted_tables}
            if counts != {table.name: _count(reading, table) for table in schema.metadata.sorted_tables}:
                raise UnusableDatabase(new.backend.name, "it did not keep every row")
        return counts


def _insert(connection: sa.Connection, table: sa.Table, chunks: Iterable[Any]) -> None:
    for chunk in chunks:
        connection.execute(table.insert(), [row._asdict() for row in chunk])


def _stream(connection: sa.Connection, table: sa.Table, chunks: Iterable[Any]) -> None:
    """Fill a PostgreSQL table with COPY, which is many times as fast as INSERT."""
    driver: Any = connection.connection.driver_connection
    names = ", ".join(f'"{column.name}"' for column in table.columns)
    try:
        with driver.cursor().copy(f"COPY {table.name} ({names}) FROM STDIN") as stream:
            for chunk in chunks:
                for row in chunk:
                    stream.write_row(row)
    except driver.Error as error:
        raise sa.exc.DBAPIError("COPY", None, error) from None
    if (serial := table.autoincrement_column) is not None:
        sequence = sa.func.pg_get_serial_sequence(table.name, serial.name)
        connection.execute(sa.select(sa.func.setval(sequence, sa.func.max(serial))))
    connection.exec_driver_sql(f"ANALYZE {table.name}")


def _count(connection: sa.Connection, table: sa.Table) -> int:
    return connection.scalar(sa.select(sa.func.count()).select_from(table)) or 0
