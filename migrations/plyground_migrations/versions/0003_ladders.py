"""Ladders, their entrants and their matches, and players that are bots."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("players", sa.Column("bot", sa.Boolean, nullable=False, server_default=sa.false()))

    op.create_table(
        "ladders",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("conditions", sa.Text, nullable=False),
        sa.Column("created_ms", sa.BigInteger, nullable=False),
    )

    op.create_table(
        "entrants",
        sa.Column("ladder", sa.Text, sa.ForeignKey("ladders.name"), primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("spec", sa.Text, nullable=False),
        sa.Column("fingerprint", sa.Text, nullable=False),
    )

    op.create_table(
        "slots",
        sa.Column("ladder", sa.Text, sa.ForeignKey("ladders.name"), primary_key=True),
        sa.Column("first", sa.Text, primary_key=True),
        sa.Column("second", sa.Text, primary_key=True),
        sa.Column("opening", sa.Integer, primary_key=True),
        sa.Column("match", sa.Text, sa.ForeignKey("matches.id"), nullable=False),
        sa.Column("half_points", sa.SmallInteger, nullable=False),
        sa.Column("seconds1", sa.Double, nullable=False),
        sa.Column("seconds2", sa.Double, nullable=False),
        sa.Column("moves1", sa.Integer, nullable=False),
        sa.Column("moves2", sa.Integer, nullable=False),
        sa.Column("capped", sa.Integer, nullable=False),
        sa.Column("forfeit", sa.Text),
        sqlite_with_rowid=False,
    )
    op.create_index("slots_by_match", "slots", ["match"])

    op.create_table(
        "remarks",
        sa.Column("match", sa.Text, sa.ForeignKey("matches.id"), primary_key=True),
        sa.Column("body", sa.Text, nullable=False),
    )
