"""Places customers in stored segments without refitting, and publishes that as the name's next run."""

from __future__ import annotations

import logging
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from basket.clustering.rows import Flags, Floats, Ints
from basket.db.connect import Target
from basket.db.database import Database
from basket.errors import InputError
from basket.lines.reopen import reopen, was_frame
from basket.lines.source import open_source
from basket.runs.perform import JobGuard, Workspace, perform
from basket.runs.publish import Outcome
from basket.runs.runs import Run, find_run, open_results
from basket.runs.schema import Results
from basket.segments import stored
from basket.segments.features import Features, report_gaps
from basket.segments.model import Placement, SegmentModel, place
from basket.segments.order_features import from_order_lines
from basket.segments.profiles import describe
from basket.segments.settings import AssignSettings, SegmentSettings
from basket.segments.table_features import from_table_again
from basket.segments.tables import customer_tables

log = logging.getLogger("basket")

_SOURCE = ("table", "query", "where")
_AS_FITTED = ("item_map", "fold_case", "products", "orders", "timezone", "basket", "item")


def assign(target: Target, settings: AssignSettings, job: JobGuard | None = None) -> Run:
    with open_results(target if settings.results is None else settings.results, settings.schema) as results:
        run = find_run(results, stored.KIND, settings.name)
        reading = _reading(results, run, settings)
    return perform(target, stored.KIND, reading, partial(_compute, reading=reading, settings=settings), job)


def _reading(results: Results, run: Run, settings: AssignSettings) -> SegmentSettings:
    """The settings with which to read the customers: those of the fit, but for what is given now."""
    flags = reopen(results, run, **{name: getattr(settings, name) for name in _SOURCE})
    if settings.table is not None or settings.query is not None:
        flags["where"] = settings.where
    source: dict[str, Any] = {name: flags.get(name) for name in (*_SOURCE, *_AS_FITTED)}
    given = {
        name: getattr(settings, name) for name in ("as_of", "results", "schema", "stream", "memory_limit", "threads")
    }
    return SegmentSettings(name=run.name, **source, **given)


def _compute(workspace: Workspace, reading: SegmentSettings, settings: AssignSettings) -> Outcome:
    with workspace.results("read") as results:
        earlier = stored.load(results, find_run(results, stored.KIND, reading.name))
        of_fit = {table: stored.stored_rows(results, earlier.run, table) for table in stored.FIT_TABLES}
    model, run = earlier.model, earlier.run
    attributes = model.encoder.attributes
    features = _features(workspace.database, reading, model)
    if not features.fits(attributes):
        raise InputError(
            f'These lines have a price or amount, and those of "{run.name}" had none. Refit with basket segment.'
        )
    fresh, rows = features.values(attributes), earlier.rows_of(features.ids)
    gaps = report_gaps(attributes, fresh, filled=model.encoder.distance != "gower")
    known, new = rows >= 0, rows < 0

    same_source = not was_frame(run.settings["table"]) and all(
        reading.stored()[name] == run.settings[name] for name in _SOURCE
    )
    # Other order lines may hold only a part of a known customer's history, which would misplace them.
    if known.any() and "roles" in model.recipe and not (same_source or settings.update):
        log.warning(
            "%s customers in these lines have a segment already, and keep it. If the lines hold their whole "
            "history, pass --update to place them anew.",
            f"{known.sum():,}",
        )
        known = np.zeros_like(known)
    gone = len(earlier.customers) - int(known.sum()) if same_source else 0
    if gone:
        log.warning("%s customers are no longer in the source, and stay only in the history.", f"{gone:,}")
        earlier = replace(earlier, customers=earlier.customers.take(rows[known]))
        rows = earlier.rows_of(features.ids)

    old = earlier.values()
    values = np.concatenate([old, fresh[new]])
    values[rows[known]] = fresh[known]
    ids = pa.concat_arrays([earlier.customers["id"].combine_chunks().cast(features.ids.type), features.ids.filter(new)])
    spaces = model.encoder.spaces(values)
    unchanged = np.isclose(values[: len(old)], old, 0, 0, equal_nan=True).all(axis=1)
    placement = _placement(earlier, spaces[0], unchanged)
    k = len(model.numbers)
    profiles = describe(attributes, values, spaces, model.encoder.metric, model.estimator, placement.clusters, k)
    counts: dict[str, Any] = {
        "assigned_from": run.summary["assigned_from"] or run.run_id,
        "customers": len(ids),
        "noise": len(profiles[-1].members),
        "new_customers": int(new.sum()),
        "moved_customers": int((model.segments_of(placement.clusters[: len(old)]) != earlier.segments()).sum()),
        "carried_customers": len(old) - int(known.sum()),
        "gone_customers": gone,
        "kept_numbers": sorted(model.numbers),
    }
    return Outcome(
        run.name,
        run.settings | {"assign": settings.stored() | {"results": None}},
        run.summary | features.summary | gaps | counts,
        customer_tables(model, ids, values, spaces[1], placement, profiles) | of_fit | features.tables,
    )


def _features(database: Database, reading: SegmentSettings, model: SegmentModel) -> Features:
    source = open_source(database, reading)
    if "roles" in model.recipe:
        return from_order_lines(database, source, replace(reading, **model.recipe["roles"]), model.recipe)
    return from_table_again(database, source, model.recipe, model.encoder.attributes)


def _placement(earlier: stored.StoredRun, points: Floats, unchanged: Flags) -> Placement:
    """The model's placement, in which a customer whose features have not changed stays just as they were."""
    model, same = earlier.model, np.flatnonzero(unchanged)
    placement = place(model.estimator, points)
    cluster_of: Ints = np.full(model.last_number + 2, -1)
    cluster_of[model.numbers] = np.arange(len(model.numbers))
    placement.clusters[same] = cluster_of[earlier.segments()[same]]
    if placement.core is not None:
        placement.core[same] = earlier.customers["role"].to_numpy()[same] == "core"
    if placement.leaves is not None:
        placement.leaves[same] = earlier.customers["leaf"].to_numpy()[same]
    return placement
