"""DBSCAN in linear memory: no point's whole neighbourhood is ever listed."""

from __future__ import annotations

import numpy as np

from basket.clustering.base import NOISE, above, whole
from basket.clustering.density import DensityTree, density_tree, searchable, survey, usual_min_size
from basket.clustering.distances import Metric, MetricClusterer
from basket.clustering.neighbors import Index, join_groups, nearest_outsider
from basket.clustering.rows import Flags, Floats, Ints, Rows

LINKS = 10  # neighbours kept for each point; they join nearly all of a cluster
CURVE_POINTS = 500
RADII = np.geomspace(0.5, 4, 121)  # those tried, as multiples of the knee
USUAL_RADIUS = 1.5
LEAST_STEADINESS = 3  # steps of RADII, with all rows in the clusters


class DBSCAN(MetricClusterer):
    """Clusters are the connected regions of core points; other rows are border points or noise (-1).

    A core point has at least `min_neighbors` other points within `eps`, which is scikit-learn's
    `min_samples` less one. A border point joins its nearest core point. With no `eps`, the radius is one at which
    the number of large clusters holds steady. It is sought around the knee of the sorted distances to the
    `min_neighbors`-th neighbour, and `k_distances_` holds that curve as rows of (rank, distance).
    """

    stored = ("components_", "component_labels_", "eps_", "metric_")

    def __init__(self, eps: float | None = None, *, min_neighbors: int = 4, metric: str | Metric = "euclidean") -> None:
        self.eps = eps
        self.min_neighbors = min_neighbors
        self.metric = metric

    def _fit(self, rows: Rows) -> Ints:
        needed = whole("min_neighbors", self.min_neighbors, 0)
        within = np.inf if self.eps is None else above("eps", self.eps, 0)
        metric = self.metric_ = Metric.of(self.metric).fitted(rows.points)
        index = searchable("DBSCAN", rows, metric)
        reach, gaps, links = survey(index, rows.weights, needed, LINKS, within)
        self.eps_, self.k_distances_ = within, None
        if self.eps is None:
            tree = density_tree(index, rows.weights, reach, gaps, needed)
            knee, self.k_distances_ = _knee(reach, rows.weights)
            self.eps_ = _steadiest_radius(tree, rows, max(knee, tree.grain))
        core = reach <= self.eps_
        links[gaps > self.eps_] = -1

        labels = np.full(len(rows), NOISE)
        labels[core] = np.unique(_connect(index.points, core, links, metric, self.eps_)[core], return_inverse=True)[1]
        self.components_, self.component_labels_ = rows.points[core], labels[core]
        self.n_clusters_ = int(labels.max()) + 1
        self.core_sample_indices_ = np.flatnonzero(core[rows.inverse] & (rows.inverse >= 0))
        others = index.order[~core[index.order]]
        labels[others] = self._predict(rows.points[others])
        return labels

    def _predict(self, points: Floats) -> Ints:
        if not len(self.component_labels_) or not len(points):
            return np.full(len(points), NOISE)
        cores = Index(self.metric_.prepare(self.components_), self.metric_)
        found = cores.nearest(self.metric_.prepare(points), self.eps_)[1]
        return np.where(found >= 0, self.component_labels_[found], NOISE)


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


def _knee(reach: Floats, weights: Floats) -> tuple[float, Floats]:
    """The distance at which the rising curve lies farthest below its chord, and a thinned copy of the curve."""
    order = np.argsort(reach, kind="stable")
    distances, ranks = reach[order], np.cumsum(weights[order])
    # A few far outliers would stretch the chord and push the knee to the very end.
    body = int(np.searchsorted(ranks, 0.999 * ranks[-1])) + 1
    chord = np.interp(ranks[:body], ranks[[0, body - 1]], distances[[0, body - 1]])
    sag = chord - distances[:body]
    knee = int(sag.argmax()) if sag.max() > 0 else body - 1
    kept = np.union1d(np.linspace(0, len(order) - 1, CURVE_POINTS).astype(int), [knee])
    return float(distances[knee]), np.column_stack([ranks[kept], distances[kept]])


def _steadiest_radius(tree: DensityTree, rows: Rows, knee: float) -> float:
    """A radius from the longest range over which the same large clusters, two or more, hold most rows.

    At the knee itself, chance gaps still break a ring into arcs. Far above it, neighbouring clusters merge.
    """
    radii = knee * RADII[knee * RADII >= tree.grain]
    sizes = np.concatenate([rows.weights, tree.merges[:, 3]])
    born = np.concatenate([tree.cores, tree.merges[:, 2]])
    merged = np.full(len(sizes), np.inf)
    merged[tree.merges[:, :2].astype(np.intp)] = tree.merges[:, 2:3]
    large = sizes >= usual_min_size(rows)
    sizes, born, merged = sizes[large], born[large], merged[large]
    clusters = [sizes[(born <= radius) & (radius < merged)] for radius in radii]
    counts = np.array([len(some) for some in clusters])
    covered = np.array([some.sum() for some in clusters]) / rows.weights.sum()

    ranges = np.split(np.arange(len(radii)), np.flatnonzero(np.diff(counts)) + 1)
    steadiness = [float((covered[steps] ** 4).sum()) * (counts[steps[0]] > 1) for steps in ranges]
    if max(steadiness) < LEAST_STEADINESS:
        return USUAL_RADIUS * knee
    steps = ranges[int(np.argmax(steadiness))]
    # The least radius that takes in what the range can, so that noise stays noise.
    whole_from = steps[np.argmax(covered[steps] >= covered[steps[-1]] - 0.01)]
    return float(np.clip(USUAL_RADIUS * knee, radii[whole_from], radii[steps[-1]]))
