"""The stored tables of release 0.1.0: runs, what mining found, and segments."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from basket.migrations.columns import TEXT

revision = "0007"
down_revision = None


def upgrade(schema: str) -> None:
    op.create_table(
        "stored_runs",
        sa.Column("run_id", sa.Integer, primary_key=True, autoincrement=False),
        *(sa.Column(name, TEXT, nullable=False) for name in ("kind", "name", "status")),
        *(sa.Column(name, sa.DateTime, nullable=False) for name in ("started_at", "finished_at")),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("settings", "summary")),
        schema=schema,
    )
    _create_mining_tables(schema)
    _create_segment_tables(schema)
    if op.get_bind().dialect.name == "postgresql":
        # To read one run without scanning the history; DuckDB skips row groups by itself. A run's rows lie
        # together, so a block range index is enough, and costs a publish almost nothing.
        how: dict[str, Any] = {"postgresql_using": "brin", "postgresql_with": {"autosummarize": "on"}}
        for table in ("items", "itemsets", "rules", "partner_rules", "verdicts", "group_rules", "segments"):
            op.create_index(f"{table}_by_run", f"stored_{table}", ["run_id"], schema=schema, **how)


def _create_mining_tables(schema: str) -> None:
    def create(table: str, *groups: tuple[Any, str]) -> None:
        columns = (sa.Column(name, kind) for kind, names in groups for name in names.split())
        op.create_table(table, sa.Column("run_id", sa.Integer), *columns, schema=schema)

    count, real = sa.BigInteger, sa.Double
    # A list of codes or labels is stored as one text, joined by U+001F, which writes in less than half the
    # time of a list. Labels are NULL where they equal the codes. Rows repeat their run's name and basket count,
    # which compress to nothing, so that the views need no join and can sort before they split the text.
    sides = (TEXT, "lhs rhs lhs_labels rhs_labels")
    create("stored_items", (TEXT, "item kind label"), (count, "count baskets"))
    create(
        "stored_itemsets",
        (TEXT, "name"),
        (count, "baskets"),
        (TEXT, "items labels"),
        (sa.Integer, "size"),
        (count, "count"),
    )
    create("stored_rules", (TEXT, "name"), (count, "baskets"), sides, (count, "count lhs_count rhs_count"))
    create("stored_recounts", (TEXT, "items"), (count, "count"))
    create("stored_excluded_items", (TEXT, "item"))
    create("stored_rhs_values", (TEXT, "rhs"), (real, "median_value"))
    create("stored_explanations", (TEXT, "lhs rhs wider_lhs wider_rhs category"), (real, "expected_count"))

    # These repeat the columns of stored_rules, so that a view of few rules need not join it.
    rule = (TEXT, "name"), sides, (count, "baskets count lhs_count rhs_count")
    group = (TEXT, "group_name group_label")
    tested = (count, "test_baskets test_count test_lhs_count test_rhs_count")
    judged = (real, "expected_count size_p_value evidence improvement revenue open_revenue")
    create("stored_partner_rules", *rule)
    create("stored_evaluated_rules", *rule, tested, (TEXT, "verdict"))
    create("stored_verdicts", *rule, (TEXT, "verdict"), (count, "rank"), judged)
    create("stored_substitutes", *rule, (real, "expected_count size_p_value"))
    create("stored_group_rules", *rule, group)
    create(
        "stored_group_differences",
        *rule,
        group,
        (count, "other_count other_lhs_count"),
        (real, "expected_count evidence"),
    )


def _create_segment_tables(schema: str) -> None:
    def create(table: str, required: dict[str, Any], optional: dict[str, Any] | None = None) -> None:
        op.create_table(
            table,
            sa.Column("run_id", sa.Integer, nullable=False),
            *(sa.Column(name, kind, nullable=False) for name, kind in required.items()),
            *(sa.Column(name, kind) for name, kind in (optional or {}).items()),
            schema=schema,
        )

    create(
        "stored_segments",
        {
            "id": TEXT,
            "membership": sa.Double,
            "map_x": sa.Double,
            "map_y": sa.Double,
            "features": sa.ARRAY(sa.Double),
        },
        {"segment": sa.Integer, "role": TEXT, "leaf": sa.Integer},
    )
    create("stored_segment_memberships", {"id": TEXT, "segment": sa.Integer, "membership": sa.Double})
    create(
        "stored_segment_features",
        {
            "position": sa.Integer,
            "feature": TEXT,
            "kind": TEXT,
            "levels": sa.ARRAY(TEXT),
            "weight": sa.Double,
            "scale": TEXT,
        },
    )
    create(
        "stored_segment_profiles",
        {"label": TEXT, "size": sa.BigInteger, "total_membership": sa.Double, "distinctive": sa.ARRAY(TEXT)},
        {"segment": sa.Integer, "medoid_id": TEXT, "medoid": sa.JSON, "centroid": sa.JSON}
        | dict.fromkeys(("revenue", "radius", "diameter", "scaled_radius"), sa.Double),
    )
    figures = ("centroid", "median", "medoid", "radius", "diameter", "overall_centroid", "overall_median")
    create(
        "stored_segment_traits",
        {"position": sa.Integer, "contrast": sa.Double},
        {"segment": sa.Integer, "level": TEXT} | dict.fromkeys(figures, sa.Double),
    )
    create("stored_segment_scores", {"k": sa.Integer, "measure": TEXT, "value": sa.Double, "chosen": sa.Boolean})
    create(
        "stored_segment_merges",
        dict.fromkeys(("node", "left_node", "right_node"), sa.Integer) | {"height": sa.Double, "size": sa.BigInteger},
        {"segment": sa.Integer},
    )
    create("stored_segment_k_distances", {"rank": sa.BigInteger, "distance": sa.Double})
    create("stored_segment_models", {"model": TEXT})
