"""What SQLAlchemy Core would cost for the writes on a move's path: `python -m benchmarks.writes`."""

import tempfile
import time
from collections.abc import Callable
from contextlib import closing

import sqlalchemy as sa

from plyground_games import GAMES
from plyground_server.match.model import Match
from plyground_server.store import journal, sql
from plyground_server.store.access.database import Database
from plyground_server.store.schema import events

MATCHES, COMMITS = 200, 20
COLUMNS = [column.name for column in events.columns]
BODY = '{"type":"moved","move":4,"note":{"ms":1200,"clock_ms":3598800}}'
Rows = list[tuple[object, ...]]


def by_driver(connection: sa.Connection, rows: Rows) -> None:
    sql.for_each(connection, f"INSERT INTO events VALUES ({', '.join('?' * len(COLUMNS))})", rows)


def by_core(connection: sa.Connection, rows: Rows) -> None:
    connection.execute(events.insert(), [dict(zip(COLUMNS, row, strict=True)) for row in rows])


def cpu_us_a_row(write: Callable[[sa.Connection, Rows], None]) -> float:
    """Commit a move in each of many matches, many times over."""
    empty = GAMES["connect-four"].position()
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Database(f"{folder}/db", creating=True)) as database,
    ):
        with database.writing() as connection:
            journal.add_finished(
                connection, [Match(str(each), empty, (None, None), 0, 0) for each in range(MATCHES)]
            )
        used_s = time.thread_time()
        for version in range(COMMITS):
            rows = [(each + 1, version, 0, BODY, "", each, f'"id-{version}"') for each in range(MATCHES)]
            with database.writing() as connection:
                write(connection, rows)
        return 1e6 * (time.thread_time() - used_s) / MATCHES / COMMITS


if __name__ == "__main__":
    for _ in range(3):
        driver_us, core_us = cpu_us_a_row(by_driver), cpu_us_a_row(by_core)
        print(f"Core takes {core_us / driver_us:.2f} times the driver's {driver_us:.1f} us of CPU a row")
