"""Segments: their members, profiles, scores and models."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from basket.migrations.columns import TEXT

revision = "0002"
down_revision = "0001"


def upgrade(schema: str) -> None:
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
