"""Puzzles, and what the coach has made of players' matches."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "puzzles",
        sa.Column("position", sa.LargeBinary, primary_key=True),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("theme", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("rating", sa.Double, nullable=False),
        sa.Column("deviation", sa.Double, nullable=False),
    )
    op.create_index("puzzles_by_rating", "puzzles", ["game", "rating"])
    op.create_table(
        "attempts",
        sa.Column("player", sa.BigInteger, sa.ForeignKey("players.id"), primary_key=True),
        sa.Column("position", sa.LargeBinary, primary_key=True),
        sa.Column("solved", sa.Boolean, nullable=False),
    )
    op.create_table(
        "puzzle_ratings",
        sa.Column("player", sa.BigInteger, sa.ForeignKey("players.id"), primary_key=True),
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("rating", sa.Double, nullable=False),
        sa.Column("deviation", sa.Double, nullable=False),
        sa.Column("volatility", sa.Double, nullable=False),
    )
    op.create_table(
        "reviews",
        sa.Column("match", sa.BigInteger, primary_key=True),
        sa.Column("player", sa.BigInteger, sa.ForeignKey("players.id"), primary_key=True),
        sa.Column("accuracy", sa.Double),
        sa.Column("mistakes", sa.Text, nullable=False),
    )
    op.create_index("reviews_by_player", "reviews", ["player"])
    op.create_table(
        "mistakes",
        sa.Column("player", sa.BigInteger, sa.ForeignKey("players.id"), primary_key=True),
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("moves", sa.Text, primary_key=True),
        sa.Column("match", sa.BigInteger, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("due_ms", sa.BigInteger, nullable=False),
    )
    op.create_index("mistakes_by_match", "mistakes", ["match"])
    op.create_table(
        "cursors",
        sa.Column("job", sa.Text, primary_key=True),
        sa.Column("serial", sa.BigInteger, nullable=False),
    )
