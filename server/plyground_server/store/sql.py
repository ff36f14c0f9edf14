"""The few statements that run for every move or match go straight to the driver.

SQLAlchemy would spend longer on building them than the database does on running them. They are
written once, with `?` for a parameter, in the SQL that SQLite and PostgreSQL share.
"""

import zlib
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
import sqlalchemy as sa

Row = sa.Row[*tuple[Any, ...]]
_MOST_PARAMETERS = 900


def for_each(connection: sa.Connection, statement: str, rows: list[tuple[Any, ...]]) -> None:
    if rows:
        connection.exec_driver_sql(_spelled(connection, statement), rows)


def among(connection: sa.Connection, query: str, values: Sequence[object]) -> list[Row]:
    """Run a query in which `IN (?)` stands for all these values."""
    if values and connection.dialect.name != "sqlite":
        return list(connection.exec_driver_sql(query.replace("IN (?)", "= ANY(%s)"), (list(values),)))
    rows: list[Row] = []
    for start in range(0, len(values), _MOST_PARAMETERS):
        part = tuple(values[start : start + _MOST_PARAMETERS])
        rows += connection.exec_driver_sql(query.replace("?", ",".join("?" * len(part))), part)
    return rows


def lock(connection: sa.Connection, names: Iterable[str]) -> None:
    """Wait for these names, and hold them until the transaction ends. SQLite has only one writer anyway."""
    if connection.dialect.name != "sqlite" and (
        keys := sorted({zlib.crc32(name.encode()) for name in names})
    ):
        connection.exec_driver_sql(
            "SELECT pg_advisory_xact_lock(key) FROM unnest(%s::bigint[]) AS key", (keys,)
        )


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _spelled(connection: sa.Connection, statement: str) -> str:
    return statement if connection.dialect.name == "sqlite" else statement.replace("?", "%s")
