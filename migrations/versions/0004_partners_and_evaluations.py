"""What a run keeps for recommending, and rules tested on held-out baskets."""

import sqlalchemy as sa
from alembic import op
from basket.migrations.columns import TEXT

revision = "0004"
down_revision = "0003"


def upgrade(schema: str) -> None:
    op.create_table("stored_partner_rules", *_rule_columns(), schema=schema)
    op.create_table("stored_excluded_items", sa.Column("run_id", sa.Integer), sa.Column("item", TEXT), schema=schema)
    op.create_table(
        "stored_evaluated_rules",
        *_rule_columns(),
        sa.Column("test_baskets", sa.BigInteger),
        sa.Column("test_count", sa.BigInteger),
        sa.Column("test_lhs_count", sa.BigInteger),
        sa.Column("test_rhs_count", sa.BigInteger),
        sa.Column("verdict", TEXT),
        schema=schema,
    )


def _rule_columns() -> list[sa.Column]:
    return [
        sa.Column("run_id", sa.Integer),
        *(sa.Column(name, TEXT) for name in ("name", "lhs", "rhs", "lhs_labels", "rhs_labels")),
        *(sa.Column(name, sa.BigInteger) for name in ("baskets", "count", "lhs_count", "rhs_count")),
    ]
