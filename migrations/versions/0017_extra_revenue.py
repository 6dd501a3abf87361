"""What a rule adds, how its sides are related, and how often they were promoted."""

import sqlalchemy as sa
from alembic import op
from basket.migrations.columns import TEXT

revision = "0017"
down_revision = "0016"

_ADDED = ("controlled_lift", "extra_baskets", "extra_revenue", "extra_revenue_low", "extra_revenue_high")


def upgrade(schema: str) -> None:
    for table in ("stored_verdicts", "stored_group_rules"):
        for name in (*_ADDED, "promoted_share"):
            op.add_column(table, sa.Column(name, sa.Double), schema=schema)
        op.add_column(table, sa.Column("relation", TEXT), schema=schema)
