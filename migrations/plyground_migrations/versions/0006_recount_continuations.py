"""The explorer leaves out matches that were called off, so the derived tables are filled again."""

from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.execute("DELETE FROM continuations")
    op.execute("DELETE FROM labels")
