"""What several nodes need to tell each other."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

IS_CLOSED = sa.text("closed_ms IS NOT NULL")


def upgrade() -> None:
    op.add_column("matches", sa.Column("closed_ms", sa.BigInteger))
    op.create_index(
        "closed_matches", "matches", ["closed_ms"], sqlite_where=IS_CLOSED, postgresql_where=IS_CLOSED
    )
    op.add_column("heartbeats", sa.Column("edition", sa.BigInteger, nullable=False, server_default="0"))
    op.add_column("heartbeats", sa.Column("card", sa.Text))
    op.add_column("ladders", sa.Column("version", sa.BigInteger, nullable=False, server_default="0"))
