"""What a ladder's table consists of, whether it is running, and its bots' reviews."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("ladders", sa.Column("setup", sa.Text))
    op.add_column("ladders", sa.Column("visibility", sa.Text, nullable=False, server_default="public"))
    op.add_column("ladders", sa.Column("alive_ms", sa.BigInteger, nullable=False, server_default="0"))
    op.add_column("entrants", sa.Column("review", sa.Text))
