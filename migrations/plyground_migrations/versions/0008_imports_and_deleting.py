"""A list of imports, and the indexes that deleting needs."""

import time

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    imports = op.create_table(
        "imports",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column("file", sa.Text, nullable=False),
        sa.Column("created_ms", sa.BigInteger, nullable=False),
        sqlite_autoincrement=True,
    )
    op.add_column("matches", sa.Column("import_id", sa.BigInteger))
    if op.get_bind().scalar(sa.text("SELECT 1 FROM matches WHERE source = 'import' LIMIT 1")):
        op.bulk_insert(
            imports, [{"file": "(all earlier imports)", "created_ms": time.time_ns() // 1_000_000}]
        )
        op.execute("UPDATE matches SET import_id = (SELECT max(id) FROM imports) WHERE source = 'import'")
    for table, column in [
        ("matches", "player1"),
        ("matches", "player2"),
        ("matches", "import_id"),
        ("ratings", "player"),
    ]:
        is_set = sa.text(f"{column} IS NOT NULL")
        op.create_index(f"{table}_by_{column}", table, [column], sqlite_where=is_set, postgresql_where=is_set)
    op.create_index("commands_by_match", "commands", ["match"])
