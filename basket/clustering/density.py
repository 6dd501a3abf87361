"""The tree of dense regions, from which HDBSCAN takes its clusters and DBSCAN its radius.

A row's core distance is the radius that holds enough neighbours. Two rows link at the largest of their distance
and their two core distances (mutual reachability). Cut at a height, the single-linkage tree of those links gives
the core points of DBSCAN at that radius (Campello, Moulavi and Sander, 2013).
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from basket.clustering.distances import Metric
from basket.clustering.neighbors import Index, has_tree
from basket.clustering.rows import Floats, Ints, Rows, blocks
from basket.clustering.spanning_tree import number_merges, shortest_links
from basket.errors import InputError

MAX_SCANNED_ROWS = 100_000  # without a k-d tree, time is quadratic
LEAST_SHARE = 0.02  # of the rows, for a dense region to count as a cluster
LEAST_SIZE = 5


@dataclass(frozen=True)
class DensityTree:
    """`merges` has SciPy's layout. `cores` are the core distances, none of which is below `grain`."""

    merges: Floats
    cores: Floats
    grain: float


def usual_min_size(rows: Rows) -> float:
    """Small data needs a larger share, as chance alone makes clumps of a dozen rows."""
    total = float(rows.weights.sum())
    return max(LEAST_SIZE, LEAST_SHARE * total, min(total / 10, 25))


def searchable(method: str, rows: Rows, metric: Metric) -> Index:
    points = metric.prepare(rows.points)
    if not has_tree(metric, points) and len(rows) > MAX_SCANNED_ROWS:
        raise InputError(
            f"{method} with the {metric.name} distance on {rows.points.shape[1]} columns compares all pairs, "
            f"and takes at most {MAX_SCANNED_ROWS:,} distinct rows, not {len(rows):,}. Use fewer columns "
            "(PCA) with the Euclidean distance, or k-medoids."
        )
    return Index(points, metric)


def survey(
    index: Index, weights: Floats, needed: int, kept: int, within: float = np.inf
) -> tuple[Floats, Floats, Ints]:
    """The radius at which each point has `needed` others, and the distances and indices of its `kept` nearest."""
    count, order = len(weights), index.order
    k = max(kept, min(count, int(np.ceil((needed + 1) / min(1.0, weights.min())))))
    reach, gaps = np.empty(count), np.empty((count, kept))
    links = np.empty((count, kept), dtype=np.int32)
    for block in blocks(count, k, cells=1 << 19):
        at = order[block]
        distances, found = index.query(index.points[at], k, within)
        enough = np.cumsum(np.where(found >= 0, weights[found], 0), axis=1) >= needed + 1
        reach[at] = np.where(enough[:, -1], distances[np.arange(len(at)), enough.argmax(axis=1)], np.inf)
        gaps[at], links[at] = distances[:, :kept], found[:, :kept]
    return reach, gaps, links


def density_tree(index: Index, weights: Floats, reach: Floats, gaps: Floats, needed: int) -> DensityTree:
    """`reach` and `gaps` are those of an unbounded `survey`."""
    if np.isinf(reach).any():
        raise InputError(
            f"No row can have {needed} neighbours among {weights.sum():g} sample(s). Ask for fewer neighbours."
        )
    # Where copies alone make a row dense, its core distance is 0 and it would be a cluster of its own.
    grain = _grain(index, gaps[:, 1]) if (reach <= 1e-12 * gaps[:, 1]).any() else 0.0
    cores = np.maximum(reach, grain)
    return DensityTree(number_merges(shortest_links(index.points, index.metric, cores), weights), cores, grain)


def _grain(index: Index, to_nearest: Floats) -> float:
    """The finest distance that discrete data resolves: a step in its coarsest column, or to the next distinct row."""
    apart = to_nearest[np.isfinite(to_nearest) & (to_nearest > 0)]
    grain = float(np.median(apart)) if len(apart) else 1.0
    if index.metric.name not in ("cosine", "jaccard"):
        levels = [np.unique(column[~np.isnan(column)]) for column in index.points.T]
        steps = np.array([np.median(np.diff(values)) if len(values) > 2 else 0.0 for values in levels])
        steps[list(index.metric.nominal)] = 0
        grain = max(grain, float(index.metric.between(np.zeros((1, len(steps))), np.diag(steps)).max()))
    return grain * (1 + 1e-9)  # equal steps differ in their last digit
