"""A plain move only appends an event, so the event also holds its node and its command's id."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("events", sa.Column("node", sa.Text))
    op.add_column("events", sa.Column("player", sa.BigInteger))
    op.add_column("events", sa.Column("command", sa.Text))
