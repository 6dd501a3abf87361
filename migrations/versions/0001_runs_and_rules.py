"""Runs, items, itemsets and rules."""

import sqlalchemy as sa
from alembic import op
from basket.migrations.columns import TEXT

revision = "0001"
down_revision = None


def upgrade(schema: str) -> None:
    op.create_table(
        "stored_runs",
        sa.Column("run_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("status", TEXT, nullable=False),
        sa.Column("started_at", sa.DateTime, nullable=False),
        sa.Column("finished_at", sa.DateTime, nullable=False),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.Column("summary", sa.JSON, nullable=False),
        schema=schema,
    )
    op.create_table(
        "stored_items",
        sa.Column("run_id", sa.Integer),
        sa.Column("item", TEXT),
        sa.Column("kind", TEXT),
        sa.Column("label", TEXT),
        sa.Column("count", sa.BigInteger),
        sa.Column("baskets", sa.BigInteger),
        schema=schema,
    )
    # A list of codes or labels is stored as one text, joined by U+001F, which writes in less than half the
    # time of a list. Labels are NULL where they equal the codes. Rows repeat their run's name and basket count,
    # which compress to nothing, so that the views need no join and can sort before they split the text.
    op.create_table(
        "stored_itemsets",
        sa.Column("run_id", sa.Integer),
        sa.Column("name", TEXT),
        sa.Column("baskets", sa.BigInteger),
        sa.Column("items", TEXT),
        sa.Column("labels", TEXT),
        sa.Column("size", sa.Integer),
        sa.Column("count", sa.BigInteger),
        schema=schema,
    )
    op.create_table(
        "stored_rules",
        sa.Column("run_id", sa.Integer),
        sa.Column("name", TEXT),
        sa.Column("baskets", sa.BigInteger),
        sa.Column("lhs", TEXT),
        sa.Column("rhs", TEXT),
        sa.Column("lhs_labels", TEXT),
        sa.Column("rhs_labels", TEXT),
        sa.Column("count", sa.BigInteger),
        sa.Column("lhs_count", sa.BigInteger),
        sa.Column("rhs_count", sa.BigInteger),
        schema=schema,
    )
