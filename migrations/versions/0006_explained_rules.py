"""Rules that the rule of a category explains."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade(schema: str) -> None:
    op.create_table(
        "stored_explanations",
        sa.Column("run_id", sa.Integer),
        sa.Column("lhs", sa.Text),
        sa.Column("rhs", sa.Text),
        sa.Column("wider_lhs", sa.Text),
        sa.Column("wider_rhs", sa.Text),
        sa.Column("category", sa.Text),
        sa.Column("expected_count", sa.Double),
        schema=schema,
    )
