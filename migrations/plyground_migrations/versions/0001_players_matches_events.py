"""Players, matches and their events."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "players",
        sa.Column("id", SERIAL, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("name_key", sa.Text, nullable=False),
        sa.Column("token_hash", sa.Text, nullable=False),
        sa.Column("guest", sa.Boolean, nullable=False),
        sa.Column("created_ms", sa.BigInteger, nullable=False),
    )
    op.create_index("players_by_name", "players", ["name_key"], unique=True)
    op.create_index("players_by_token", "players", ["token_hash"], unique=True)

    op.create_table(
        "matches",
        sa.Column("serial", SERIAL, primary_key=True),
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
    )
    op.create_index("matches_by_status", "matches", ["status"])

    op.create_table(
        "events",
        sa.Column("match", sa.Text, sa.ForeignKey("matches.id"), primary_key=True),
        sa.Column("version", sa.Integer, primary_key=True),
        sa.Column("at_ms", sa.BigInteger, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )

    op.create_table(
        "commands",
        sa.Column("player", sa.BigInteger, sa.ForeignKey("players.id"), primary_key=True),
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("match", sa.Text, sa.ForeignKey("matches.id"), nullable=False),
        sqlite_with_rowid=False,
    )
