"""Tests whether a run's segments are groups or tiers of a continuum, and says so."""

from __future__ import annotations

from basket.clustering.rows import Floats, Ints
from basket.clustering.structure import LEAST_ROWS, Structure, find_structure, sample_rows
from basket.runs.summaries import SegmentSummary
from basket.segments.agreement import agreements
from basket.segments.encoding import Encoder
from basket.segments.settings import SegmentSettings

MOST_NAMED = 8  # segments in one sentence


def structure_summary(
    encoder: Encoder, values: Floats, segments: Ints, k: int, settings: SegmentSettings
) -> SegmentSummary:
    rows = sample_rows(len(values), settings.seed)
    # Before PCA, which would hide that a column is a count or a level.
    vectors = encoder.vectors(values[rows])
    # The space between the levels of one category is no gap, but that between categories which agree is.
    agreeing = {
        a.name for a, agrees in zip(encoder.attributes, agreements(encoder.attributes, values), strict=True) if agrees
    }
    one_hot = [level is not None and a.name not in agreeing for a, level in encoder.columns()]
    if encoder.distance in ("cosine", "jaccard"):
        vectors = encoder.metric.prepare(vectors)[:, : len(one_hot)]
    found = find_structure(vectors, segments[rows], curved=True, one_hot=one_hot, random_state=settings.seed)
    return {
        "structure": found.kind,
        "structure_sentence": _sentence(found, k, len(rows)),
        "structure_test": {"groups": found.groups, "depth": found.depth, "chance": found.chance},
    }


def _sentence(found: Structure, k: int, customers: int) -> str:
    if k < 2:
        return "The customers form a continuum: this method finds no distinct groups among them."
    if found.kind == "continuum" and customers < LEAST_ROWS * k:
        return "These segments are too small to show gaps between them, so take them as tiers of a continuum."
    if found.kind == "continuum":
        apart = sorted(segment for group in found.groups[1:] for segment in group)
        return (
            f"{f'Apart from {_named(apart)}, these' if apart else 'These'} segments are tiers cut from a continuum: "
            "useful as bands, but no gap divides them."
        )
    joined = [_named(group) for group in sorted(found.groups) if len(group) > 1]
    if not joined:
        return "These segments are distinct groups: few customers lie between them."
    groups = f"The customers form {len(found.groups)} distinct groups"
    if sum(len(group) for group in found.groups if len(group) > 1) > MOST_NAMED:
        return f"{groups}. The {k} segments cut these further, where there is no gap."
    return f"{groups}, but no gap divides {', nor '.join(joined)}."


def _named(segments: list[int]) -> str:
    *others, last = map(str, segments)
    return f"segments {', '.join(others)} and {last}" if others else f"segment {last}"
