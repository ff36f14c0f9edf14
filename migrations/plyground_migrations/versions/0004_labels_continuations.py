"""The history's index and the explorer's counts, which the server fills. Events are keyed by serial."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

BYTEWISE = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
IS_LIVE = sa.text("status IN ('waiting', 'playing')")


def upgrade() -> None:
    _key_events_by_serial()
    for index in ("matches_by_status", "matches_by_player1", "matches_by_player2"):
        op.drop_index(index)
    for column in ("bot1", "bot2"):  # `details` has them too.
        op.drop_column("matches", column)
    op.create_index("live_matches", "matches", ["serial"], sqlite_where=IS_LIVE, postgresql_where=IS_LIVE)
    if op.get_bind().dialect.name == "postgresql":
        op.alter_column("matches", "id", type_=BYTEWISE)
        for table in ("commands", "slots", "remarks"):
            op.alter_column(table, "match", type_=BYTEWISE)

    op.create_table(
        "labels",
        sa.Column("label", BYTEWISE, primary_key=True),
        sa.Column("created_ms", sa.BigInteger, primary_key=True),
        sa.Column("match", sa.BigInteger, primary_key=True),
        sqlite_with_rowid=False,
    )

    op.create_table(
        "continuations",
        sa.Column("position", sa.LargeBinary, primary_key=True),
        sa.Column("move", sa.SmallInteger, primary_key=True),
        sa.Column("by_bot", sa.Boolean, primary_key=True),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("wins", "draws", "losses", "unfinished")),
        sqlite_with_rowid=False,
    )


def _key_events_by_serial() -> None:
    op.create_table(
        "new_events",
        sa.Column("match", sa.BigInteger, sa.ForeignKey("matches.serial", name="events_match_fkey")),
        sa.Column("version", sa.Integer),
        sa.Column("at_ms", sa.BigInteger, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("match", "version", name="events_by_version"),
        sqlite_with_rowid=False,
    )
    op.execute(
        "INSERT INTO new_events SELECT matches.serial, events.version, events.at_ms, events.body "
        "FROM events JOIN matches ON matches.id = events.match"
    )
    op.drop_table("events")
    op.rename_table("new_events", "events")
