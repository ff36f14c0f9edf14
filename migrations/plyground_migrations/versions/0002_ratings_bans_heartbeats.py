"""Ratings, bans, the server's heartbeat, and finding matches by player."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("players", sa.Column("banned", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("players", sa.Column("edit", sa.BigInteger, nullable=False, server_default="0"))
    op.create_index("players_by_edit", "players", ["edit"])
    op.create_index("matches_by_player1", "matches", ["player1", "serial"])
    op.create_index("matches_by_player2", "matches", ["player2", "serial"])

    op.create_table(
        "ratings",
        sa.Column("subject", sa.Text, primary_key=True),
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("player", sa.BigInteger, sa.ForeignKey("players.id")),
        sa.Column("rating", sa.Double, nullable=False),
        sa.Column("deviation", sa.Double, nullable=False),
        sa.Column("volatility", sa.Double, nullable=False),
        sa.Column("wins", sa.Integer, nullable=False),
        sa.Column("draws", sa.Integer, nullable=False),
        sa.Column("losses", sa.Integer, nullable=False),
        sa.Column("updated_ms", sa.BigInteger, nullable=False),
    )
    op.create_index("ratings_by_game", "ratings", ["game", "rating"])

    op.create_table(
        "heartbeats",
        sa.Column("node", sa.Text, primary_key=True),
        sa.Column("at_ms", sa.BigInteger, nullable=False),
    )
