"""Storing imported matches, each of them once."""

import hashlib
import re
import sqlite3
from collections.abc import Sequence

import msgspec
import sqlalchemy as sa

from plyground_games.formats.record import Record
from plyground_server.match import transfer
from plyground_server.store import journal, matches, schema, sql
from plyground_server.store.access.database import Database

_USABLE_ID = re.compile(r"[\w-]{1,100}", re.ASCII)
_WITH_IDS = sa.select(*schema.matches.c["id", "game", "moves", "serial", "status"]).where(
    schema.matches.c.id.in_(sql.GIVEN)
)
_ALONE, _BESIDE_PLAY = 3000, 100
# In a large history each match changes a dozen scattered pages. These spare most of their second writes.
_FOR_BULK = ("cache_size = -49152", "wal_autocheckpoint = 50000")


class Importer:
    """Takes in one file's records.

    A record keeps its id if it can. Otherwise it gets one from its content, and from how often
    the file has held that content before: two equal lines are two matches, and the same file
    again is the same two.
    """

    def __init__(self, now_ms: int) -> None:
        self._now_ms = now_ms
        self._seen = sqlite3.connect("")  # A temporary file, so that memory stays flat.
        self._seen.execute("CREATE TABLE seen (content PRIMARY KEY, times) WITHOUT ROWID")

    @staticmethod
    def batch_size(database: Database) -> int:
        """Large transactions are quicker, but a server's moves wait while one lasts."""
        with database.reader.connect() as connection:
            return (
                _BESIDE_PLAY
                if connection.scalar(sa.select(sa.exists().select_from(schema.matches).where(schema.IS_LIVE)))
                else _ALONE
            )

    def add(self, database: Database, records: Sequence[Record]) -> int:
        """Store those that are new, in one transaction, and return their number."""
        found = [transfer.imported(record, self._id_of(record), self._now_ms) for record in records]
        with database.writing() as connection:
            sql.lock(connection, ["import"])
            if not database.backend.shared:
                for setting in _FOR_BULK:
                    connection.exec_driver_sql(f"PRAGMA {setting}")
            known = _stored(connection, [match.id for match in found])
            new = []
            for record, match in zip(records, found, strict=True):
                content = record.game, matches.digits_of(match)
                if known.get(match.id, content) != content:  # Another match has this id.
                    match = msgspec.structs.replace(match, id=_derived_id([match.id, *content]))
                    known |= _stored(connection, [match.id])
                if match.id not in known:
                    known[match.id] = content
                    new.append(match)
            journal.add_finished(connection, new)
        return len(new)

    def close(self) -> None:
        self._seen.close()

    def _id_of(self, record: Record) -> str:
        if record.id and _USABLE_ID.fullmatch(record.id):
            return record.id
        names = [player and player.name for player in record.players]
        content = _derived_id([record.id, record.game, record.moves, names, record.result, record.created_ms])
        count = "INSERT INTO seen VALUES (?, 1) ON CONFLICT DO UPDATE SET times = times + 1 RETURNING times"
        (times,) = self._seen.execute(count, [content]).fetchone()
        return content if times == 1 or record.id else f"{content}-{times}"


def _derived_id(content: object) -> str:
    # Later releases must derive the same, or they would import a file a second time.
    return hashlib.sha256(msgspec.json.encode(content)).hexdigest()[:16]


def _stored(connection: sa.Connection, ids: Sequence[str]) -> dict[str, tuple[str, str]]:
    rows = sql.among(connection, _WITH_IDS, ids)
    # The row of a match in play lacks its latest moves.
    in_play = matches.with_serials(connection, [row.serial for row in rows if row.status == "playing"])
    return {row.id: (row.game, row.moves) for row in rows} | {
        match.id: (match.position.game.name, matches.digits_of(match)) for match in in_play
    }
