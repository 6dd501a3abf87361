"""Hierarchical clustering: build the merge tree, then cut it."""

from __future__ import annotations

from copy import copy
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from basket.clustering import spanning_tree
from basket.clustering.base import above, generator, one_of, whole
from basket.clustering.distances import Metric, MetricClusterer, require_euclidean
from basket.clustering.linkage import Centroids, Medoids, Triangle, agglomerate
from basket.clustering.neighbors import Index, join_groups
from basket.clustering.rows import Floats, Ints, Rows, group_means
from basket.errors import InputError

# The most distinct rows that each linkage merges one by one. Complete and average linkage hold a triangle
# of distances (0.9 GB at the limit); the others need linear memory but quadratic time.
ROW_LIMITS = {
    "single": 100_000,
    "complete": 15_000,
    "average": 15_000,
    "centroid": 50_000,
    "medoid": 50_000,
    "ward": 50_000,
}
TREE_ROW_LIMIT = 1_000_000  # single linkage on few columns
SUMMARY_ROWS = 10_000


class Hierarchical(MetricClusterer):
    """Agglomerative clustering, cut into `n_clusters` or, if `height` is given, at that height.

    `merges_` has SciPy's layout (left, right, height, rows). Its leaves are the distinct rows, `leaves_`;
    `leaf_of_row_` gives each row's leaf. Past `max_rows` distinct rows (by default the linkage's limit),
    the leaves are a weighted summary of the rows and `summarized_` is true. A new row goes to the cluster
    of its nearest leaf.
    """

    stored = ("leaves_", "leaf_labels_", "metric_", "summarized_")

    def __init__(
        self,
        n_clusters: int | None = 2,
        *,
        height: float | None = None,
        linkage: str = "ward",
        metric: str | Metric = "euclidean",
        max_rows: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.height = height
        self.linkage = linkage
        self.metric = metric
        self.max_rows = max_rows
        self.random_state = random_state

    def _fit(self, rows: Rows) -> Ints:
        limit = ROW_LIMITS[one_of("The linkage", self.linkage, ROW_LIMITS)]
        if self.linkage in ("ward", "centroid"):
            require_euclidean(f"{self.linkage.capitalize()} linkage", self.metric)
        if self.height is None:
            rows.require(whole("n_clusters", self.n_clusters))
        metric = self.metric_ = Metric.of(self.metric).fitted(rows.points)
        if self.max_rows is not None:
            limit = whole("max_rows", self.max_rows, 2)
        elif self.linkage == "single" and spanning_tree.is_fast(metric, metric.prepare(rows.points[:1])):
            limit = TREE_ROW_LIMIT
        self.summarized_ = len(rows) > limit
        self.leaves_ = rows.points
        leaf_of_point: Ints = np.arange(len(rows))
        if self.summarized_:
            self.leaves_, leaf_of_point = self._summarize(rows, min(limit, SUMMARY_ROWS))
        self.leaf_of_row_ = leaf_of_point[rows.inverse]
        self.leaf_weights_ = np.bincount(leaf_of_point, rows.weights).astype(np.float64)
        edges = self._link(metric.prepare(self.leaves_), self.leaf_weights_)
        self.merges_ = spanning_tree.number_merges(edges, self.leaf_weights_)
        self._cut()
        return self.leaf_labels_[leaf_of_point]

    def cut(self, n_clusters: int | None = None, *, height: float | None = None) -> Self:
        """A copy of this fitted model with the same tree cut elsewhere."""
        model = copy(self).set_params(n_clusters=n_clusters, height=height)
        model._cut()
        model.labels_ = model.leaf_labels_[model.leaf_of_row_]
        return model

    def _cut(self) -> None:
        count = len(self.leaves_)
        if self.height is not None:
            # After an inversion a low merge may rest on a high one, so it is the highest so far that counts.
            peaks = np.maximum.accumulate(self.merges_[:, 2])
            made = int(np.searchsorted(peaks, above("height", self.height, 0), side="right"))
        else:
            made = count - whole("n_clusters", self.n_clusters)
            if made < 0:
                raise InputError(f"The tree has only {count} leaves. Ask for at most that many clusters.")
        children = self.merges_[:made, :2].astype(np.intp).ravel()
        groups = join_groups(np.arange(count + made), children, np.repeat(count + np.arange(made), 2))
        self.leaf_labels_, self.n_clusters_ = groups[:count].astype(np.intp), count - made

    def _link(self, points: Floats, weights: Floats) -> spanning_tree.Edges:
        if self.linkage == "single":
            return spanning_tree.shortest_links(points, self.metric_)
        if self.linkage == "medoid":
            return agglomerate(Medoids(points, weights, self.metric_), len(points))
        if self.linkage in ("complete", "average"):
            triangle = Triangle(points, weights, self.metric_, average=self.linkage == "average")
            return agglomerate(triangle, len(points))
        left, right, squares = agglomerate(Centroids(points, weights, ward=self.linkage == "ward"), len(points))
        return left, right, np.sqrt(squares)

    def _summarize(self, rows: Rows, size: int) -> tuple[Floats, Ints]:
        """Leaves that stand for the rows nearest to them, and the leaf of each row."""
        points = self.metric_.prepare(rows.points)
        leaves = rows.points[rows.sample(size, generator(self.random_state))[0]]

        def gather(leaves: Floats) -> tuple[Floats, Ints]:
            nearest = Index(self.metric_.prepare(leaves), self.metric_).nearest(points)[1]
            used, leaf_of_point = np.unique(nearest, return_inverse=True)
            return leaves[used], leaf_of_point

        leaves, leaf_of_point = gather(leaves)
        if self.metric_.name != "euclidean":
            return leaves, leaf_of_point
        return gather(group_means(rows.points, rows.weights, leaf_of_point, len(leaves)))

    def _predict(self, points: Floats) -> Ints:
        return self.leaf_labels_[self.nearest_leaf(points)]

    def nearest_leaf(self, X: ArrayLike) -> Ints:
        points = self._new_rows(X)
        return Index(self.metric_.prepare(self.leaves_), self.metric_).nearest(self.metric_.prepare(points))[1]
