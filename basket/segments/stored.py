"""Reads published segments back."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basket.clustering.base import one_of
from basket.clustering.rows import Flags, Floats, Ints
from basket.db.templates import render
from basket.runs.runs import Run
from basket.runs.schema import Results
from basket.runs.summaries import SegmentSummary
from basket.segments.model import SegmentModel

# What `basket segments --show` takes: the view, and the order of its rows.
SHOWN = {
    "profiles": ("segment_profiles", ["segment"]),
    "traits": ("segment_traits", ["segment", "position", "level"]),
    "members": ("segments", ["id"]),
    "memberships": ("segment_memberships", ["id", "segment"]),
    "features": ("segment_features", ["id", "position"]),
    "scores": ("segment_scores", ["measure", "k"]),
    "merges": ("segment_merges", ["node"]),
    "k-distances": ("segment_k_distances", ["rank"]),
    "parameters": ("segment_parameters", ["segment", "parameter", "feature", "level", "other_feature"]),
    "descriptions": ("segment_descriptions", ["segment", "attribute", "level"]),
}
FIT_TABLES = (
    "stored_segment_scores",
    "stored_segment_merges",
    "stored_segment_k_distances",
    "stored_segment_parameters",
)


@dataclass(frozen=True)
class StoredRun:
    run: Run[SegmentSummary]
    model: SegmentModel
    customers: pa.Table  # the run's rows of stored_segments

    def rows_of(self, ids: pa.Array) -> Ints:
        """The row of each id among the run's customers, or -1."""
        known = self.customers["id"].combine_chunks().cast(ids.type)
        return np.asarray(pc.index_in(ids, known).fill_null(-1))

    def segments(self) -> Ints:
        return np.asarray(self.customers["segment"].fill_null(-1))

    def changed_after(self, rows: Ints, changed: Flags) -> Ints:
        """For the next run's customers, the last run after which they arrived or moved by their own features.

        `rows` are their rows here, or -1. `changed` flags those who did so just now.
        """
        before = np.append(self.customers["changed_after"].fill_null(0).to_numpy(), 0)[rows]
        return np.where(changed | (rows < 0), self.run.run_id, before)

    def values(self) -> Floats:
        flat = pc.list_flatten(self.customers["features"]).to_numpy()
        return np.reshape(flat, (len(self.customers), len(self.model.encoder.attributes)))


def load(results: Results, run: Run[SegmentSummary]) -> StoredRun:
    model = SegmentModel.from_json(stored_rows(results, run, "stored_segment_models")["model"][0].as_py())
    return StoredRun(run, model, stored_rows(results, run, "stored_segments"))


def stored_rows(results: Results, run: Run[SegmentSummary], table: str) -> pa.Table:
    sql = render("segments/run_rows", table=results.table(table), run_id=run.run_id, order=[])
    return results.database.arrow(sql).drop_columns("run_id")


def read(results: Results, run: Run[SegmentSummary], show: str) -> pa.Table:
    return read_view(results, run, *SHOWN[one_of("--show", show, SHOWN)])


def read_view(results: Results, run: Run[SegmentSummary], view: str, order: list[str]) -> pa.Table:
    sql = render("segments/run_rows", table=results.table(f"{view}_history"), run_id=run.run_id, order=order)
    return results.database.arrow(sql)
