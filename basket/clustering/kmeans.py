"""k-means: greedy k-means++ seeds, restarts, and Lloyd's rounds that skip the settled points."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from basket.clustering.base import Clusterer, above, generator, whole
from basket.clustering.rows import Floats, Ints, Rows, blocks, group_sums, importance_sample, squared_errors
from basket.errors import InputError

TRIAL_ROWS = 12_000


class KMeans(Clusterer):
    """Minimises the sum of squared distances to `n_clusters` centres. No cluster is ever empty.

    On large data the restarts compete on a weighted sample, and the best goes on to all rows.
    `tol` is the squared movement of the centres, as a share of a column's mean variance, that ends a run.
    """

    stored = ("cluster_centers_", "origin_", "inertia_", "n_iter_", "converged_")

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        n_init: int = 10,
        max_iter: int = 300,
        tol: float = 1e-4,
        random_state: int | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _fit(self, rows: Rows) -> Ints:
        k, rounds = whole("n_clusters", self.n_clusters), whole("max_iter", self.max_iter)
        rows.require(k)
        rng = generator(self.random_state)
        self.origin_ = rows.weights @ rows.points / rows.weights.sum()
        points = rows.points - self.origin_
        squares = np.einsum("ij,ij->i", points, points) * rows.weights
        tolerance = above("tol", self.tol, 0) * squares.sum() / rows.weights.sum() / points.shape[1]

        start = None if rows.start is None else rows.start_centers(k) - self.origin_
        if start is None:
            # Far points are drawn more often, so that a small distant cluster is in the sample.
            importance = squares + rows.weights * (squares.sum() / rows.weights.sum())
            chosen, weights = importance_sample(rows.weights, importance, max(TRIAL_ROWS, 100 * k), rng)
            sample, sampled = points[chosen], len(chosen) < len(points)
            trials = (
                lloyd(sample, weights, seed_centers(sample, weights, k, rng), rounds, tolerance * (1 + 9 * sampled))
                for _ in range(whole("n_init", self.n_init))
            )
            best = min(trials, key=lambda trial: trial.inertia)
            start = best.centers if sampled else None
        if start is not None:
            best = lloyd(points, rows.weights, start, rounds, tolerance)
        self.cluster_centers_ = best.centers + self.origin_
        self.inertia_, self.n_iter_, self.converged_ = best.inertia, best.rounds, best.converged
        return best.labels

    def _predict(self, points: Floats) -> Ints:
        return _nearest(points - self.origin_, self.cluster_centers_ - self.origin_)[0]

    def score(self, X: ArrayLike, y: object = None) -> float:
        """The negated sum of squared distances to the nearest centres: higher is better."""
        points = self._new_rows(X)
        return -float(squared_errors(points, self.cluster_centers_, self._predict(points)).sum())


@dataclass(frozen=True)
class Partition:
    centers: Floats
    labels: Ints
    inertia: float
    rounds: int
    converged: bool


def plus_plus(costs_from: Callable[[Ints], Floats], weights: Floats, k: int, rng: np.random.Generator) -> Ints:
    """`k` distinct seeds, each the best of a few drawn in proportion to the cost that is left."""

    def draw(odds: Floats, count: int) -> Ints:
        cumulative = np.cumsum(odds)
        return np.searchsorted(cumulative, (1 - rng.random(count)) * cumulative[-1])

    seeds = [int(draw(weights, 1)[0])]
    cost = costs_from(np.array(seeds))[0]
    while len(seeds) < k:
        cost[seeds] = 0
        if not cost.any():
            raise InputError(
                f"Cannot make {k} clusters: under this distance there are only {len(seeds)} distinct rows. "
                f"Ask for at most {len(seeds)}."
            )
        candidates = draw(cost * weights, 2 + int(np.log(k)))
        costs = np.minimum(costs_from(candidates), cost)
        best = (costs @ weights).argmin()
        seeds.append(int(candidates[best]))
        cost = costs[best]
    return np.array(seeds)


def seed_centers(points: Floats, weights: Floats, k: int, rng: np.random.Generator) -> Floats:
    return points[plus_plus(lambda seeds: cdist(points[seeds], points, "sqeuclidean"), weights, k, rng)]


def lloyd(points: Floats, weights: Floats, centers: Floats, max_rounds: int, tolerance: float) -> Partition:
    """One run from `centers`, on points centred near the origin.

    A point whose nearest centre leads by `margin` cannot change sides until the centres have drifted
    that far in all, so a round looks only at the points near a boundary.
    """
    k = len(centers)
    centers, labels, safe_until = _assign_all(points, centers)
    sums, mass = group_sums(points, weights, labels, k), np.bincount(labels, weights, k)
    members = np.bincount(labels, minlength=k)
    drift, converged, rounds = 0.0, False, 0
    while not converged and rounds < max_rounds:
        rounds += 1
        before, centers = centers, sums / mass[:, None]
        moves = ((centers - before) ** 2).sum(axis=1)
        drift += np.sqrt(np.sort(moves)[-2:]).sum()
        unsure = np.flatnonzero(safe_until <= drift)
        nearest, margins = _nearest(points.take(unsure, axis=0), centers)
        safe_until[unsure] = drift + margins
        changed = nearest != labels[unsure]
        moved, old, new = unsure[changed], labels[unsure[changed]], nearest[changed]
        labels[moved] = new
        members += np.bincount(new, minlength=k) - np.bincount(old, minlength=k)
        if not members.all():
            centers, labels, safe_until = _assign_all(points, centers)
            sums, mass = group_sums(points, weights, labels, k), np.bincount(labels, weights, k)
            members, drift = np.bincount(labels, minlength=k), 0.0
            continue
        converged = not len(moved) or bool(moves.sum() <= tolerance)
        for block in blocks(len(moved), k):
            sides = np.arange(k)[:, None]
            flow = ((new[block] == sides) * 1.0 - (old[block] == sides)) * weights[moved[block]]
            sums += flow @ points[moved[block]]
            mass += flow.sum(axis=1)
    return Partition(centers, labels, float(squared_errors(points, centers, labels) @ weights), rounds, converged)


def _assign_all(points: Floats, centers: Floats) -> tuple[Floats, Ints, Floats]:
    """Centres, labels and margins, after moving each centre with no member onto the worst-served point."""
    centers = centers.copy()
    while True:
        labels, margins = _nearest(points, centers)
        empty = np.flatnonzero(np.bincount(labels, minlength=len(centers)) == 0)
        if not len(empty):
            return centers, labels, margins
        errors = squared_errors(points, centers, labels)
        if not errors.any():
            raise InputError(f"The rows are too alike to make {len(centers)} clusters. Ask for fewer.")
        centers[empty[0]] = points[errors.argmax()]


def _nearest(points: Floats, centers: Floats) -> tuple[Ints, Floats]:
    """Each point's nearest centre, and by how much it leads the second."""
    labels, margins = np.zeros(len(points), dtype=np.intp), np.full(len(points), np.inf)
    if len(centers) == 1:
        return labels, margins
    lengths = (centers**2).sum(axis=1)
    numbers = np.arange(len(centers), dtype=np.float32)
    for block in blocks(len(points), min(max(len(centers), 16), 64)):
        part = points[block]
        partial = (-2 * centers) @ part.T
        partial += lengths[:, None]
        best, second = partial[0].copy(), np.full(len(part), np.inf)
        for row in partial[1:]:
            np.minimum(second, np.maximum(best, row), out=second)
            np.minimum(best, row, out=best)
        found = (numbers @ (partial == best).astype(np.float32)).astype(np.intp)
        own = np.einsum("ij,ij->i", part, part)
        lead = np.sqrt(np.abs(second + own)) - np.sqrt(np.abs(best + own))
        # The expanded square rounds; settle close calls by the differences themselves.
        close = np.flatnonzero(second - best <= 1e-12 * (own + lengths.max()))
        if len(close):
            found[close], lead[close] = cdist(part[close], centers, "sqeuclidean").argmin(axis=1), 0
        labels[block], margins[block] = found, lead
    return labels, margins
