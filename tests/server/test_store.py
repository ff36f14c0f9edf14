import asyncio
import sqlite3
from contextlib import closing
from hashlib import sha256

import msgspec
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from msgspec.structs import replace

import plyground_migrations
from plyground_server.match.events import Event, apply
from plyground_server.store import database as database_module
from plyground_server.store import matches, players, schema
from plyground_server.store.database import Database, UnusableDatabase
from plyground_server.store.gateway import Conflict, Store, Unavailable
from plyground_server.store.log import Entry
from tests.wire import pair, play


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


@pytest.fixture
def database(db):
    with closing(Database(str(db), serving=True)) as database:
        yield database


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(database_module, "BUSY_TIMEOUT_S", 0.01)


def test_the_migrations_build_the_schema(database):
    with database.reader.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_commits_are_synced_to_a_write_ahead_log(database):
    with database.writer.connect() as connection:
        settings = [
            connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("journal_mode", "synchronous")
        ]
    assert settings == ["wal", 2]


def test_a_failed_migration_leaves_nothing_behind(db, monkeypatch):
    def fail_at_the_end(connection, upgrade=plyground_migrations.upgrade):
        upgrade(connection)
        connection.exec_driver_sql("SELECT * FROM nowhere")

    monkeypatch.setattr(plyground_migrations, "upgrade", fail_at_the_end)
    with pytest.raises(UnusableDatabase):
        Database(str(db), serving=True)
    assert sql(db, "SELECT name FROM sqlite_master") == []


def from_a_newer_release(path):
    Database(str(path), serving=True).close()
    sql(path, "UPDATE alembic_version SET version_num = '9999'")


@pytest.mark.parametrize("serving", [True, False])
@pytest.mark.parametrize(
    ("make", "message"),
    [
        (from_a_newer_release, "newer release"),
        (lambda path: sql(path, "CREATE TABLE recipes (name)"), "not a Plyground database"),
        (lambda path: sql(path, "CREATE TABLE alembic_version (version_num)"), "not a Plyground database"),
        (lambda path: path.write_text("Dear diary, " * 100), "not a database"),
        (lambda path: path.write_text("\n"), "not a Plyground database"),
    ],
)
def test_a_file_that_we_cannot_read_is_refused_untouched(tmp_path, make, message, serving):
    path = tmp_path / "other.db"
    make(path)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(UnusableDatabase, match=message):
        Database(str(path), serving=serving)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_reading_creates_no_database(tmp_path):
    with pytest.raises(UnusableDatabase, match="no match has been stored"):
        Database(str(tmp_path / "typo.db"))
    assert list(tmp_path.iterdir()) == []


def test_any_file_name_and_a_url_both_work(tmp_path):
    odd = tmp_path / "100% sure? #1 é.db"
    Database(str(odd), serving=True).close()
    Database(str(odd)).close()
    Database(f"sqlite:///{tmp_path}/plain.db", serving=True).close()
    assert {path.name for path in tmp_path.glob("*.db")} == {odd.name, "plain.db"}


def test_a_refused_url_does_not_show_its_password():
    with pytest.raises(UnusableDatabase) as refusal:
        Database("mysql://ann:secret@localhost/games")
    assert "secret" not in str(refusal.value)


def test_a_second_server_is_refused_but_a_reader_is_not(database, db):
    with pytest.raises(UnusableDatabase, match="another Plyground server"):
        Database(str(db), serving=True)
    Database(str(db)).close()


async def test_writes_share_a_commit_and_a_conflict_fails_alone(database):
    store, commits = Store(database), []
    sa.event.listen(database.writer, "commit", commits.append)

    def add(names):
        writes = (store.write(players.add, name, f"token of {name}", guest=False, now_ms=0) for name in names)
        return asyncio.gather(*writes, return_exceptions=True)

    await add(f"player {number}" for number in range(50))
    assert len(commits) == 1
    first, repeat, last = await add(["ann", "ann", "bob"])
    assert (first.name, type(repeat), last.name) == ("ann", Conflict, "bob")
    await store.close()


async def test_the_log_adds_up_to_the_row(server, ann, bob, db):
    state = await play(await pair(ann, bob), ann, bob, "4453")
    await ann.ask("resign", match=state["match"])
    (at_ms, created), *rest = [
        (at_ms, msgspec.json.decode(body, type=Event))
        for at_ms, body in sql(db, "SELECT at_ms, body FROM events ORDER BY version")
    ]
    match = created.begin(state["match"], at_ms)
    for at_ms, event in rest:
        match = apply(match, event, at_ms)
    stored = await server.services.store.read(matches.with_id, match.id)
    assert match == replace(stored, ratings=None, serial=0)
    with pytest.raises(Conflict):
        await server.services.store.append(Entry(stored, [event]))


async def test_a_move_that_cannot_be_stored_is_seen_by_nobody(impatient, ann, bob, db):
    state = await pair(ann, bob)
    with closing(sqlite3.connect(db)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        assert (await ann.move(state, 4))["code"] == "unavailable"
        await bob.look(state)
    assert not any(message.get("moves") for message in bob.heard)
    assert (await ann.move(state, 3))["moves"] == [3]


async def test_a_full_disk_refuses_moves_until_there_is_room(server, ann, bob):
    def limit_pages(connection, pages):
        connection.exec_driver_sql(f"PRAGMA max_page_count = {pages}")

    await server.services.store.write(limit_pages, 1)
    state = await pair(ann, bob)
    for _ in range(200):
        reply = await ann.ask("create", game="tic-tac-toe")
        if reply["type"] == "error":
            break
    assert reply["code"] == "unavailable"
    await server.services.store.write(limit_pages, 10**6)
    assert (await ann.move(state, 4))["moves"] == [4]


async def test_a_commit_that_only_seemed_to_fail_counts_once(server, ann, bob, monkeypatch):
    store, write = server.services.store, server.services.store.append

    async def lose_the_answer(*arguments):
        await write(*arguments)
        raise Unavailable

    monkeypatch.setattr(store, "append", lose_the_answer)
    state = await play(await pair(ann, bob), ann, bob, "4")
    assert state["moves"] == [4]
    assert (await bob.until(moves=[4]))["version"] == state["version"]


async def test_a_database_of_the_first_revision_opens_whole(db, start_server, visit):
    db.parent.mkdir()
    with sa.create_engine(f"sqlite:///{db}", poolclass=sa.NullPool).begin() as connection:
        plyground_migrations.upgrade(connection, "0001")
    sql(db, f"INSERT INTO players VALUES (1, 'ann', 'ann', '{sha256(b'her token').hexdigest()}', 0, 0)")
    sql(
        db,
        "INSERT INTO matches VALUES (1, 'old', 'tic-tac-toe', 'server', 'waiting', 0, 1, "
        "1, NULL, NULL, NULL, '', "
        """NULL, NULL, 0, 0, '{"position_version": 1, "turn_started_ms": 0, "notes": []}')""",
    )
    server = await start_server()
    ann, bob = await visit(server, token="her token"), await visit(server)
    assert (await play(await bob.ask("join", match="old"), ann, bob, "5"))["moves"] == [5]
