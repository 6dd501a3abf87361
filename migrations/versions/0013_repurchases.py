"""The strength of partners, repurchases, what is bought next, and how offers fared on later baskets."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from basket.migrations.columns import TEXT

revision = "0013"
down_revision = "0012"


def upgrade(schema: str) -> None:
    def create(table: str, *groups: tuple[Any, str]) -> None:
        columns = (sa.Column(name, kind) for kind, names in groups for name in names.split())
        op.create_table(table, sa.Column("run_id", sa.Integer), *columns, schema=schema)

    count, real = sa.BigInteger, sa.Double
    # Where it is NULL, a rule's strength follows from its counts.
    op.add_column("stored_partner_rules", sa.Column("strength", real), schema=schema)
    create(
        "stored_repurchases", (TEXT, "item"), (count, "customers repeat_customers"), (real, "repeat_rate days_between")
    )
    create(
        "stored_next_rules",
        (TEXT, "lhs rhs lhs_label rhs_label"),
        (count, "customers lhs_customers"),
        (real, "expected_customers median_days p_value"),
    )
    create(
        "stored_evaluated_offers",
        (TEXT, "task measure baseline verdict"),
        (count, "cases"),
        (real, "score baseline_score margin coverage baseline_coverage"),
    )
