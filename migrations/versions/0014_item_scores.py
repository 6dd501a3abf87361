"""The scorecard of items."""

import sqlalchemy as sa
from alembic import op
from basket.migrations.columns import TEXT

revision = "0014"
down_revision = "0013"


def upgrade(schema: str) -> None:
    op.create_table(
        "stored_item_scores",
        sa.Column("run_id", sa.Integer),
        sa.Column("item", TEXT),
        *(sa.Column(name, sa.BigInteger) for name in ("customers", "all_customers")),
        *(sa.Column(name, sa.Double) for name in ("revenue", "rest_value", "usual_rest_value")),
        schema=schema,
    )
