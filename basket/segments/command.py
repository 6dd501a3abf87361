"""A whole segmentation run: features, fit, numbers, profiles, publish."""

from __future__ import annotations

import logging
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from basket.clustering import PCA
from basket.clustering.rows import Floats, Ints
from basket.db.connect import Target
from basket.errors import InputError
from basket.lines.source import open_source
from basket.runs.perform import JobGuard, Workspace, perform
from basket.runs.publish import Outcome
from basket.runs.runs import Run, find_run, open_results, published_runs
from basket.segments import fitting, stored
from basket.segments.encoding import fit_encoder
from basket.segments.features import Features, report_gaps
from basket.segments.labels import make_labels
from basket.segments.model import SegmentModel, fitted_placement
from basket.segments.numbering import number_segments
from basket.segments.order_features import from_order_lines
from basket.segments.profiles import describe
from basket.segments.settings import SegmentSettings
from basket.segments.table_features import from_table, is_feature_table
from basket.segments.tables import customer_tables, fit_tables
from basket.settings import DEFAULT_SCHEMA

progress = logging.getLogger("basket.progress")


def segment(target: Target, settings: SegmentSettings, job: JobGuard | None = None) -> Run:
    return perform(target, stored.KIND, settings, partial(compute_segments, settings=settings), job)


def segments(
    target: Target,
    name: str | None = None,
    *,
    show: str = "profiles",
    schema: str = DEFAULT_SCHEMA,
    run_id: int | None = None,
) -> pa.Table:
    """One run's profiles, traits, members, memberships, features, scores, merges or k-distances."""
    with open_results(target, schema) as results:
        return stored.read(results, find_run(results, stored.KIND, name, run_id), show)


def compute_segments(workspace: Workspace, settings: SegmentSettings) -> Outcome:
    source = open_source(workspace.database, settings)
    name = settings.name or source.name
    order_lines = not is_feature_table(source, settings)
    progress.info("Building features")
    features = (from_order_lines if order_lines else from_table)(workspace.database, source, settings)
    values = features.values(features.attributes)
    encoder, dropped = fit_encoder(features.attributes, values, settings)
    gaps = report_gaps(encoder.attributes, values, filled=encoder.distance != "gower")
    points, vectors = spaces = encoder.spaces(values)

    progress.info("Clustering %s customers", f"{len(values):,}")
    usual_ks = fitting.KS_FOR_ORDER_LINES if order_lines else fitting.KS_FOR_TABLES
    fit = fitting.fit(points, encoder.metric, settings, usual_ks)
    fit.scores[fit.k] |= fitting.final_scores(fit, points, vectors, features.truth, settings)
    placement = fitted_placement(fit.estimator, points)

    progress.info("Describing %d segments", fit.k)
    before, last_number = _earlier_segments(workspace, name, features)
    numbers = number_segments(placement.clusters, _worth(features, placement.clusters, fit.k), before, last_number)
    profiles = describe(encoder.attributes, values, spaces, encoder.metric, fit.estimator, placement.clusters, fit.k)
    model = SegmentModel(
        encoder,
        fit.estimator,
        PCA(min(2, vectors.shape[1])).fit(vectors[:: 1 + len(vectors) // 50_000]),
        features.recipe,
        features.revenue,
        numbers,
        max([last_number, *numbers]),
        make_labels(profiles[:-1], numbers, order_lines=order_lines),
    )
    summary: dict[str, Any] = {
        "source": "order lines" if order_lines else "feature table",
        "customers": len(values),
        "k": fit.k,
        "noise": len(profiles[-1].members),
        "features": [encoder.attributes[at].name for at in encoder.used],
        "scores": fit.scores[fit.k],
        "kept_numbers": sorted(number for number in numbers if number <= last_number),
        "map_variance": float(model.map.explained_variance_ratio_.sum()),
        "assigned_from": None,
    }
    tables = customer_tables(model, features.ids, values, vectors, placement, profiles) | fit_tables(model, fit.scores)
    return Outcome(
        name, settings.stored(), summary | fit.summary | features.summary | dropped | gaps, features.tables | tables
    )


def _worth(features: Features, clusters: Ints, k: int) -> Floats:
    """What orders new segments: revenue a customer where there is money, else size."""
    sizes = np.bincount(clusters + 1, minlength=k + 1)[1:].astype(np.float64)
    if features.revenue is None:
        return sizes
    revenue = np.nan_to_num(features.columns[features.revenue].to_numpy())
    return np.bincount(clusters + 1, revenue, k + 1)[1:] / np.maximum(sizes, 1)


def _earlier_segments(workspace: Workspace, name: str, features: Features) -> tuple[Ints | None, int]:
    """Each customer's segment under this name so far (0 if unknown), and the highest number ever given."""
    with workspace.earlier_results() as results:
        runs = [] if results is None else published_runs(results, stored.KIND, name)
        if results is None or not runs:
            return None, 0
        earlier = stored.load(results, runs[0])
    model = earlier.model
    # Customers drift from segment to segment while the segments stay, so the old model on today's features
    # is the better guide. Who was where must do when the features have changed.
    if features.fits(model.encoder.attributes):
        with suppress(InputError):  # values that the old model cannot take must not stop a refit
            points, _ = model.encoder.spaces(features.values(model.encoder.attributes))
            return model.segments_of(model.estimator.predict(points)), model.last_number
    rows = earlier.rows_of(features.ids)
    return np.where(rows >= 0, earlier.segments()[rows], 0), model.last_number
