"""Fitted parameters, descriptions and evaluations of segments; RFM scores; why a customer moved."""

import sqlalchemy as sa
from alembic import op
from basket.migrations.columns import TEXT

revision = "0009"
down_revision = "0008"

TABLES = {
    "stored_segment_parameters": {"segment": sa.Integer}
    | dict.fromkeys(("parameter", "feature", "level", "other_feature"), TEXT)
    | {"value": sa.Double},
    "stored_segment_descriptions": {"segment": sa.Integer, "attribute": TEXT, "level": TEXT, "customers": sa.BigInteger}
    | dict.fromkeys(("value", "overall", "p_value"), sa.Double)
    | {"beyond_chance": sa.Boolean},
    "stored_segment_evaluations": {"segmentation": TEXT, "segment": sa.Integer, "label": TEXT}
    | dict.fromkeys(("customers", "returned"), sa.BigInteger)
    | dict.fromkeys(("spend", "later_spend"), sa.Double),
}


def upgrade(schema: str) -> None:
    op.add_column("stored_segments", sa.Column("rfm", TEXT), schema=schema)
    op.add_column("stored_segments", sa.Column("changed_after", sa.Integer), schema=schema)
    for table, columns in TABLES.items():
        run_id = sa.Column("run_id", sa.Integer, nullable=False)
        op.create_table(table, run_id, *(sa.Column(name, kind) for name, kind in columns.items()), schema=schema)
