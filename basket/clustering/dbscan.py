"""DBSCAN in linear memory: no point's whole neighbourhood is ever listed."""

from __future__ import annotations

import numpy as np

from basket.clustering.base import NOISE, Clusterer, above, whole
from basket.clustering.distances import Metric
from basket.clustering.neighbors import Index, has_tree, join_groups, nearest_outsider
from basket.clustering.rows import Flags, Floats, Ints, Rows, blocks
from basket.errors import InputError

LINKS = 10  # neighbours kept for each point; they join nearly all of a cluster
MAX_SCANNED_ROWS = 100_000  # without a tree, time is quadratic
CURVE_POINTS = 500


class DBSCAN(Clusterer):
    """Clusters are the connected regions of core points; other rows are border points or noise (-1).

    A core point has at least `min_neighbors` other points within `eps`, which is scikit-learn's
    `min_samples` less one. A border point joins its nearest core point. With no `eps`, the knee of the
    sorted distances to the `min_neighbors`-th neighbour is taken, and `k_distances_` holds that curve as
    rows of (rank, distance).
    """

    stored = ("components_", "component_labels_", "eps_", "metric_")

    def __init__(self, eps: float | None = None, *, min_neighbors: int = 4, metric: str | Metric = "euclidean") -> None:
        self.eps = eps
        self.min_neighbors = min_neighbors
        self.metric = metric

    def _allows_missing(self) -> bool:
        return Metric.of(self.metric).name == "gower"

    def _fit(self, rows: Rows) -> Ints:
        needed = whole("min_neighbors", self.min_neighbors, 0)
        within = np.inf if self.eps is None else above("eps", self.eps, 0)
        metric = self.metric_ = Metric.of(self.metric).fitted(rows.points)
        points = metric.prepare(rows.points)
        if not has_tree(metric, points) and len(rows) > MAX_SCANNED_ROWS:
            raise InputError(
                f"DBSCAN with the {metric.name} distance on {rows.points.shape[1]} columns compares all pairs, "
                f"and takes at most {MAX_SCANNED_ROWS:,} distinct rows, not {len(rows):,}. Use fewer columns "
                "(PCA) with the Euclidean distance, or k-medoids."
            )
        index = Index(points, metric)
        reach, gaps, links = _survey(index, rows.weights, needed, within)
        self.eps_, self.k_distances_ = within, None
        if self.eps is None:
            self.eps_, self.k_distances_ = _knee(reach, rows.weights, needed)
        core = reach <= self.eps_
        links[gaps > self.eps_] = -1

        labels = np.full(len(rows), NOISE)
        labels[core] = np.unique(_connect(points, core, links, metric, self.eps_)[core], return_inverse=True)[1]
        self.components_, self.component_labels_ = rows.points[core], labels[core]
        self.n_clusters_ = int(labels.max()) + 1
        self.core_sample_indices_ = np.flatnonzero(core[rows.inverse])
        others = index.order[~core[index.order]]
        labels[others] = self._predict(rows.points[others])
        return labels

    def _predict(self, points: Floats) -> Ints:
        if not len(self.component_labels_) or not len(points):
            return np.full(len(points), NOISE)
        cores = Index(self.metric_.prepare(self.components_), self.metric_)
        found = cores.nearest(self.metric_.prepare(points), self.eps_)[1]
        return np.where(found >= 0, self.component_labels_[found], NOISE)


def _survey(index: Index, weights: Floats, needed: int, within: float) -> tuple[Floats, Floats, Ints]:
    """The radius at which each point has `needed` others, and its few nearest with their distances."""
    count, order = len(weights), index.order
    k = max(LINKS, min(count, int(np.ceil((needed + 1) / min(1.0, weights.min())))))
    reach, gaps = np.empty(count), np.empty((count, LINKS))
    links = np.empty((count, LINKS), dtype=np.int32)
    for block in blocks(count, k, cells=1 << 19):
        at = order[block]
        distances, found = index.query(index.points[at], k, within)
        enough = np.cumsum(np.where(found >= 0, weights[found], 0), axis=1) >= needed + 1
        reach[at] = np.where(enough[:, -1], distances[np.arange(len(at)), enough.argmax(axis=1)], np.inf)
        gaps[at], links[at] = distances[:, :LINKS], found[:, :LINKS]
    return reach, gaps, links


def _connect(points: Floats, core: Flags, links: Ints, metric: Metric, eps: float) -> Ints:
    """A group for each point, such that core points within `eps` of each other share one."""
    groups: Ints = np.arange(len(points))
    for neighbor in links.T:
        joined = np.flatnonzero(core & (neighbor >= 0) & core[neighbor])
        groups = join_groups(groups, joined, neighbor[joined])
    # A link is missing only if both of its ends have more neighbours than were kept.
    crowded = np.flatnonzero(core & (links[:, -1] >= 0))
    while len(crowded):
        found = nearest_outsider(points[crowded], groups[crowded], metric, eps)[1]
        groups = join_groups(groups, crowded[found >= 0], crowded[found[found >= 0]])
        crowded = crowded[found >= 0]
    return groups


def _knee(reach: Floats, weights: Floats, needed: int) -> tuple[float, Floats]:
    """The distance at which the rising curve lies farthest below its chord, and a thinned copy of the curve."""
    if np.isinf(reach).any():
        raise InputError(f"No row can have {needed} neighbours among {weights.sum():g} rows. Ask for fewer neighbours.")
    order = np.argsort(reach, kind="stable")
    distances, ranks = reach[order], np.cumsum(weights[order])
    # A few far outliers would stretch the chord and push the knee to the very end.
    body = int(np.searchsorted(ranks, 0.999 * ranks[-1])) + 1
    chord = np.interp(ranks[:body], ranks[[0, body - 1]], distances[[0, body - 1]])
    sag = chord - distances[:body]
    knee = int(sag.argmax()) if sag.max() > 0 else body - 1
    kept = np.union1d(np.linspace(0, len(order) - 1, CURVE_POINTS).astype(int), [knee])
    return float(distances[knee]), np.column_stack([ranks[kept], distances[kept]])
