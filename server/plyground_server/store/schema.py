"""The tables as they are today. A test holds them equal to what the migrations build."""

import sqlalchemy as sa

metadata = sa.MetaData()


def _serial(name: str) -> sa.Column[int]:
    # SQLite numbers rows by itself only in a column declared INTEGER.
    return sa.Column(name, sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True)


players = sa.Table(
    "players",
    metadata,
    _serial("id"),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("name_key", sa.Text, nullable=False),
    sa.Column("token_hash", sa.Text, nullable=False),
    sa.Column("guest", sa.Boolean, nullable=False),
    sa.Column("created_ms", sa.BigInteger, nullable=False),
    sa.Index("players_by_name", "name_key", unique=True),
    sa.Index("players_by_token", "token_hash", unique=True),
)

# A match at its latest version. What nobody searches by is JSON, in `details`.
matches = sa.Table(
    "matches",
    metadata,
    _serial("serial"),
    sa.Column("id", sa.Text, nullable=False),
    sa.Column("game", sa.Text, nullable=False),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("listed", sa.Boolean, nullable=False),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("player1", sa.BigInteger, sa.ForeignKey("players.id")),
    sa.Column("player2", sa.BigInteger, sa.ForeignKey("players.id")),
    sa.Column("bot1", sa.Text),
    sa.Column("bot2", sa.Text),
    sa.Column("moves", sa.Text, nullable=False),
    sa.Column("winner", sa.SmallInteger),
    sa.Column("reason", sa.Text),
    sa.Column("created_ms", sa.BigInteger, nullable=False),
    sa.Column("updated_ms", sa.BigInteger, nullable=False),
    sa.Column("details", sa.Text, nullable=False),
    sa.UniqueConstraint("id", name="matches_by_id"),
    sa.Index("matches_by_status", "status"),
)

# Append-only. Its key makes the database refuse a second event at one version.
events = sa.Table(
    "events",
    metadata,
    sa.Column("match", sa.Text, sa.ForeignKey("matches.id"), primary_key=True),
    sa.Column("version", sa.Integer, primary_key=True),
    sa.Column("at_ms", sa.BigInteger, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
    sqlite_with_rowid=False,
)

# The command ids that have had their effect. Its key makes the database refuse a second effect.
commands = sa.Table(
    "commands",
    metadata,
    sa.Column("player", sa.BigInteger, sa.ForeignKey("players.id"), primary_key=True),
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("match", sa.Text, sa.ForeignKey("matches.id"), nullable=False),
    sqlite_with_rowid=False,
)
