"""Customers and controls in verdicts, and lookup tables that came as DataFrames."""

import sqlalchemy as sa
from alembic import op
from basket.migrations.columns import TEXT

revision = "0010"
down_revision = "0009"


def upgrade(schema: str) -> None:
    op.create_table(
        "stored_frames",
        sa.Column("run_id", sa.Integer),
        sa.Column("setting", TEXT),
        sa.Column("column_names", sa.ARRAY(sa.Text)),
        sa.Column("cells", sa.ARRAY(sa.Text)),
        schema=schema,
    )
    op.add_column("stored_verdicts", sa.Column("customers", sa.BigInteger), schema=schema)
