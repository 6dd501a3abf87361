"""The catalogue and the scorecard of items."""

import sqlalchemy as sa
from alembic import op
from basket.migrations.columns import TEXT

revision = "0012"
down_revision = "0011"


def upgrade(schema: str) -> None:
    op.create_table(
        "stored_item_categories",
        sa.Column("run_id", sa.Integer),
        sa.Column("item", TEXT),
        sa.Column("level", TEXT),
        sa.Column("depth", sa.Integer),
        sa.Column("category", TEXT),
        schema=schema,
    )
