"""Which players can be challenged on other boards."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("players", sa.Column("boards", sa.Boolean, nullable=False, server_default=sa.false()))
