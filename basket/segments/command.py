"""A whole segmentation run: features, segments, descriptions, publish."""

from __future__ import annotations

import logging
from functools import partial

import numpy as np

from basket.db.connect import Target
from basket.lines.source import open_source
from basket.runs.kinds import SEGMENT
from basket.runs.perform import JobGuard, Workspace, perform
from basket.runs.publish import Outcome
from basket.runs.runs import Run
from basket.runs.summaries import SegmentSummary
from basket.segments import refit
from basket.segments.descriptions import coverage_summary, description_tables, read_descriptors
from basket.segments.fading import fading_summary, fading_tables
from basket.segments.order_features import from_order_lines
from basket.segments.segmentation import segment_features
from basket.segments.settings import SegmentSettings
from basket.segments.table_features import from_table, is_feature_table
from basket.segments.tables import customer_tables, fit_tables

progress = logging.getLogger("basket.progress")


def segment(target: Target, settings: SegmentSettings, job: JobGuard | None = None) -> Run[SegmentSummary]:
    return perform(target, SEGMENT, settings, partial(compute_segments, settings=settings), job)


def compute_segments(workspace: Workspace, settings: SegmentSettings) -> Outcome[SegmentSummary]:
    database = workspace.database
    source = open_source(database, settings)
    name = settings.name or source.name
    earlier = refit.last_run(workspace, name)
    order_lines = not is_feature_table(source, settings)
    continued = earlier if earlier and refit.continues(earlier, settings, order_lines=order_lines) else None
    progress.info("Building features")
    if continued:
        settings = refit.with_features_of(continued, settings, source)
    if order_lines:
        features = from_order_lines(database, source, settings, continued.model.recipe if continued else None)
    else:
        features = from_table(database, source, settings, continued.model.encoder.attributes if continued else None)
    descriptors = None
    if settings.describe is not None:
        descriptors = read_descriptors(database, settings.describe, features.recipe, features.ids)

    before = refit.Before.of(earlier, features) if earlier else None
    found = segment_features(features, settings, before, continues=continued is not None)
    model, placement = found.model, found.placement
    segments = model.segments_of(placement.clusters)
    changed_after = before.changed_after() if before else np.zeros(len(segments), dtype=np.int32)
    tables = customer_tables(model, features.ids, found.values, found.vectors, placement, found.profiles, changed_after)
    tables |= fit_tables(model, found.scores) | fading_tables(features.fading, features.ids, segments)
    if descriptors is not None:
        tables |= description_tables(descriptors, segments, found.summary["features"])
    summary = found.summary | fading_summary(features.fading)
    summary |= coverage_summary(descriptors, segments, found.summary["features"])
    return Outcome(name, settings.stored(), summary, features.tables | tables)
