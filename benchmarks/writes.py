"""What SQLAlchemy Core would cost for the writes on a move's path: `python -m benchmarks.writes`."""

import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import sqlalchemy as sa

from plyground_games import GAMES
from plyground_server.match.model import Match
from plyground_server.store import journal, sql
from plyground_server.store.access.database import Database
from plyground_server.store.schema import events

MATCHES, COMMITS = 200, 50
COLUMNS = [column.name for column in events.columns]
BODY = '{"type":"moved","move":4,"note":{"ms":1200,"clock_ms":3598800}}'
Rows = list[tuple[object, ...]]


def by_driver(connection: sa.Connection, rows: Rows) -> None:
    sql.for_each(connection, f"INSERT INTO events VALUES ({', '.join('?' * len(COLUMNS))})", rows)


def by_core(connection: sa.Connection, rows: Rows) -> None:
    connection.execute(events.insert(), [dict(zip(COLUMNS, row, strict=True)) for row in rows])


def cost(write: Callable[[sa.Connection, Rows], None]) -> tuple[float, float]:
    """Write a move in each match, many times over, beside a thread as busy as a loaded event loop."""
    empty = GAMES["connect-four"].position()
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Database(f"{folder}/db", creating=True)) as database,
    ):
        with database.writing() as connection:
            matches = [Match(str(each), empty, (None, None), 0, 0) for each in range(MATCHES)]
            journal.add_finished(connection, matches)
        with busy_thread():
            started_s, used_s = time.perf_counter(), time.thread_time()
            for version in range(COMMITS):
                rows = [(each + 1, version, 0, BODY, "", each, f'"id-{version}"') for each in range(MATCHES)]
                with database.writing() as connection:
                    write(connection, rows)
            commit_ms = 1000 * (time.perf_counter() - started_s) / COMMITS
            return 1e6 * (time.thread_time() - used_s) / MATCHES / COMMITS, commit_ms


@contextmanager
def busy_thread() -> Iterator[None]:
    def spin() -> None:
        while not done.is_set():
            sum(range(2000))
            Path.cwd()  # Like a write to a socket, this lets go of the GIL.

    done = threading.Event()
    threading.Thread(target=spin).start()
    try:
        yield
    finally:
        done.set()


if __name__ == "__main__":
    for _ in range(3):
        (driver_us, driver_ms), (core_us, core_ms) = cost(by_driver), cost(by_core)
        print(
            f"Core takes {core_us / driver_us:.1f} times the driver's {driver_us:.1f} us of CPU a row, "
            f"and {core_ms / driver_ms:.1f} times its {driver_ms:.1f} ms a commit"
        )
