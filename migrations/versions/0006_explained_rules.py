"""Rules that the rule of a category explains."""

import sqlalchemy as sa
from alembic import op
from basket.migrations.columns import TEXT

revision = "0006"
down_revision = "0005"


def upgrade(schema: str) -> None:
    op.create_table(
        "stored_explanations",
        sa.Column("run_id", sa.Integer),
        sa.Column("lhs", TEXT),
        sa.Column("rhs", TEXT),
        sa.Column("wider_lhs", TEXT),
        sa.Column("wider_rhs", TEXT),
        sa.Column("category", TEXT),
        sa.Column("expected_count", sa.Double),
        schema=schema,
    )
