"""k-medoids under any distance, by the eager swaps of FasterPAM (Schubert and Rousseeuw, 2021)."""

from __future__ import annotations

from itertools import cycle

import numpy as np

from basket.clustering.base import generator, whole
from basket.clustering.distances import Metric, MetricClusterer
from basket.clustering.kmeans import plus_plus
from basket.clustering.neighbors import Index
from basket.clustering.rows import Floats, Ints, Rows, blocks

POLISH_CANDIDATES = 64


class KMedoids(MetricClusterer):
    """Minimises the sum of distances to `n_clusters` rows of the data.

    Past `max_rows` distinct rows there is no full matrix: each restart swaps within a sample of its
    own and is judged on all rows, and the best medoids are then polished on all rows.
    """

    stored = ("cluster_centers_", "metric_", "inertia_", "sampled_")

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        metric: str | Metric = "euclidean",
        n_init: int = 3,
        max_rows: int = 5000,
        random_state: int | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.n_init = n_init
        self.max_rows = max_rows
        self.random_state = random_state

    def _fit(self, rows: Rows) -> Ints:
        k = whole("n_clusters", self.n_clusters)
        rows.require(k)
        rng, limit = generator(self.random_state), whole("max_rows", self.max_rows, k)
        metric = self.metric_ = Metric.of(self.metric).fitted(rows.points)
        points = metric.prepare(rows.points)
        self.sampled_ = len(rows) > limit
        restarts = whole("n_init", self.n_init)

        def search(restarts: int) -> list[Ints]:
            chosen, weights = rows.sample(limit, rng)
            matrix = metric.pairwise(points[chosen])
            if rows.start is not None and len(set(rows.start[chosen].tolist()) - {-1}) == k:
                members = [np.flatnonzero(rows.start[chosen] == cluster) for cluster in range(k)]
                central = [
                    central_member(points[chosen[own]], weights[own], np.arange(len(own)), metric) for own in members
                ]
                return [
                    chosen[swap(matrix, weights, np.array([own[at] for own, at in zip(members, central, strict=True)]))]
                ]
            starts = (plus_plus(matrix.__getitem__, weights, k, rng) for _ in range(restarts))
            return [chosen[swap(matrix, weights, start)] for start in starts]

        # Small data has the most local optima, and restarts on it cost little.
        restarts *= 4 if len(rows) <= 1000 else 1
        trials = [search(1)[0] for _ in range(restarts)] if self.sampled_ else search(restarts)
        medoids = min(trials, key=lambda m: Index(points[m], metric).nearest(points)[0] @ rows.weights)
        if self.sampled_:
            medoids = _polish(points, rows.weights, medoids, metric)
        distances, labels = Index(points[medoids], metric).nearest(points)
        distances[medoids], labels[medoids] = 0, np.arange(k)
        self.cluster_centers_ = rows.points[medoids]
        self.medoid_indices_ = np.array([np.argmax(rows.inverse == medoid) for medoid in medoids])
        self.inertia_ = float(distances @ rows.weights)
        return labels

    def _predict(self, points: Floats) -> Ints:
        medoids = Index(self.metric_.prepare(self.cluster_centers_), self.metric_)
        return medoids.nearest(self.metric_.prepare(points))[1]


def swap(matrix: Floats, weights: Floats, medoids: Ints) -> Ints:
    """Swap until no exchange of a medoid for another row lowers the loss.

    One pass over a candidate's distances prices its exchange with all k medoids, and the best swap
    of each small block of candidates is made at once.
    """
    medoids = medoids.copy()
    parts = list(blocks(len(matrix), len(matrix), cells=min(1 << 16, 32 * len(matrix))))
    first, second, shares = _standing(matrix[medoids], weights)
    quiet = 0
    for block in cycle(parts):
        if quiet == len(parts):
            break
        if_kept = np.minimum(matrix[block], first)
        if_removed = np.minimum(matrix[block], second)
        if_removed -= if_kept
        losses = (if_kept @ weights)[:, None] + if_removed @ shares
        candidate, leaving = np.unravel_index(losses.argmin(), losses.shape)
        quiet += 1
        if losses[candidate, leaving] < (first @ weights) * (1 - 1e-12):
            medoids[leaving] = block.start + candidate
            first, second, shares = _standing(matrix[medoids], weights)
            quiet = 0
    return medoids


def _standing(distances: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """Each row's distance to its nearest and second medoid, and its weight in the column of the nearest."""
    nearest, everyone = distances.argmin(axis=0), np.arange(len(weights))
    first = distances[nearest, everyone]
    distances[nearest, everyone] = np.inf
    shares = np.zeros((len(weights), len(distances)))
    shares[everyone, nearest] = weights
    return first, distances.min(axis=0), shares


def central_member(points: Floats, weights: Floats, candidates: Ints, metric: Metric) -> int:
    """The candidate with the least weighted distance to all `points`; the first of equals."""
    totals = np.zeros(len(candidates))
    for block in blocks(len(points), len(candidates)):
        totals += metric.between(points[candidates], points[block]) @ weights[block]
    return int(candidates[totals.argmin()])


def _polish(points: Floats, weights: Floats, medoids: Ints, metric: Metric) -> Ints:
    """Move each medoid to the best of the members around it, until none moves."""
    for _ in range(10):
        distances, labels = Index(points[medoids], metric).nearest(points)
        distances[medoids], labels[medoids] = -1, np.arange(len(medoids))
        before, medoids = medoids, medoids.copy()
        for cluster in range(len(medoids)):
            members = np.flatnonzero(labels == cluster)
            around = np.argsort(distances[members])[:POLISH_CANDIDATES]
            medoids[cluster] = members[central_member(points[members], weights[members], around, metric)]
        if (before == medoids).all():
            break
    return medoids
