"""Counts of itemsets that the run before found, and this one did not."""

import sqlalchemy as sa
from alembic import op
from basket.migrations.columns import TEXT

revision = "0003"
down_revision = "0002"


def upgrade(schema: str) -> None:
    op.create_table(
        "stored_recounts",
        sa.Column("run_id", sa.Integer),
        sa.Column("items", TEXT),
        sa.Column("count", sa.BigInteger),
        schema=schema,
    )
