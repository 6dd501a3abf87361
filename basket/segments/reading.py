"""Reads the rows of published segments. It needs no model, and so loads no SciPy."""

from __future__ import annotations

import pyarrow as pa

from basket.db.connect import Target
from basket.db.templates import render
from basket.runs.kinds import SEGMENT
from basket.runs.runs import Run, find_run, open_results
from basket.runs.schema import Results
from basket.runs.summaries import SegmentSummary
from basket.settings import DEFAULT_SCHEMA

SHARE = "share of "  # starts the name of a feature that is a category's share of spend
# What `basket segments --show` takes: the view, and the order of its rows.
SHOWN = {
    "profiles": ("segment_profiles", ["segment"]),
    "traits": ("segment_traits", ["segment", "position", "level"]),
    "members": ("segments", ["id"]),
    "fading": ("fading_customers", ["rank"]),
    "memberships": ("segment_memberships", ["id", "segment"]),
    "features": ("segment_features", ["id", "position"]),
    "scores": ("segment_scores", ["measure", "k"]),
    "merges": ("segment_merges", ["node"]),
    "k-distances": ("segment_k_distances", ["rank"]),
    "parameters": ("segment_parameters", ["segment", "parameter", "feature", "level", "other_feature"]),
    "descriptions": ("segment_descriptions", ["segment", "attribute", "level"]),
}


def segments(
    target: Target,
    name: str | None = None,
    *,
    show: str = "profiles",
    schema: str = DEFAULT_SCHEMA,
    run_id: int | None = None,
) -> pa.Table:
    """One run's rows of the view that `show` names."""
    with open_results(target, schema) as results:
        return read(results, find_run(results, SEGMENT, name, run_id), show)


def stored_rows(results: Results, run: Run[SegmentSummary], table: str) -> pa.Table:
    sql = render("segments/run_rows", table=results.table(table), run_id=run.run_id, order=[])
    return results.database.arrow(sql).drop_columns("run_id")


def read(results: Results, run: Run[SegmentSummary], show: str) -> pa.Table:
    return read_view(results, run, *SHOWN[show])


def read_view(results: Results, run: Run[SegmentSummary], view: str, order: list[str]) -> pa.Table:
    sql = render("segments/run_rows", table=results.table(f"{view}_history"), run_id=run.run_id, order=order)
    return results.database.arrow(sql)
