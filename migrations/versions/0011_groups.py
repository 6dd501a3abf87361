"""Verdicts on the rules of groups."""

import sqlalchemy as sa
from alembic import op
from basket.migrations.columns import TEXT

revision = "0011"
down_revision = "0010"


def upgrade(schema: str) -> None:
    added = {"verdict": TEXT, "customers": sa.BigInteger(), "expected_count": sa.Double(), "evidence": sa.Double()}
    for name, type_ in added.items():
        op.add_column("stored_group_rules", sa.Column(name, type_), schema=schema)
