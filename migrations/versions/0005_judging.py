"""Verdicts on rules, money, substitutes and groups."""

import sqlalchemy as sa
from alembic import op
from basket.migrations.columns import TEXT

revision = "0005"
down_revision = "0004"


def _columns(kind: sa.types.TypeEngine | type[sa.types.TypeEngine], names: str) -> list[sa.Column]:
    return [sa.Column(name, kind) for name in names.split()]


def _rule() -> list[sa.Column]:
    """The columns of stored_rules, so that a view of few rules need not join it."""
    return [
        sa.Column("run_id", sa.Integer),
        *_columns(TEXT, "name lhs rhs lhs_labels rhs_labels"),
        *_columns(sa.BigInteger, "baskets count lhs_count rhs_count"),
    ]


def upgrade(schema: str) -> None:
    op.create_table(
        "stored_verdicts",
        *_rule(),
        sa.Column("verdict", TEXT),
        sa.Column("rank", sa.BigInteger),
        *_columns(sa.Double, "expected_count size_p_value evidence improvement revenue open_revenue"),
        schema=schema,
    )
    op.create_table(
        "stored_rhs_values",
        sa.Column("run_id", sa.Integer),
        sa.Column("rhs", TEXT),
        sa.Column("median_value", sa.Double),
        schema=schema,
    )
    op.create_table("stored_substitutes", *_rule(), *_columns(sa.Double, "expected_count size_p_value"), schema=schema)
    op.create_table("stored_group_rules", *_rule(), *_columns(TEXT, "group_name group_label"), schema=schema)
    op.create_table(
        "stored_group_differences",
        *_rule(),
        *_columns(TEXT, "group_name group_label"),
        *_columns(sa.BigInteger, "other_count other_lhs_count"),
        *_columns(sa.Double, "expected_count evidence"),
        schema=schema,
    )
