"""How good a clustering is. Rows labelled as noise (-1) belong to no cluster and are left out."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.spatial.distance import cdist

from basket.clustering.base import NOISE, Clusterer, generator, whole
from basket.clustering.distances import Metric
from basket.clustering.rows import (
    Floats,
    Ints,
    Rows,
    as_matrix,
    blocks,
    collapse,
    group_means,
    group_sums,
    squared_errors,
)
from basket.errors import InputError

SAMPLE_ROWS = 5000


def _clustered(X: ArrayLike, labels: ArrayLike, *, allow_missing: bool = False) -> tuple[Floats, Ints]:
    """The rows that are not noise, and their labels renumbered from 0."""
    points, given = as_matrix(X, allow_missing=allow_missing), np.asarray(labels)
    if given.shape != (len(points),):
        raise InputError(f"There are {given.size} labels for {len(points)} rows. Give one each.")
    if not (kept := given != NOISE).all():
        points, given = points[kept], given[kept]
    numbered = given.dtype.kind == "i" and len(given) and given.min() == 0 and given.max() < len(given)
    return points, given if numbered and np.bincount(given).all() else np.unique(given, return_inverse=True)[1]


def compactness(X: ArrayLike, labels: ArrayLike) -> dict[str, float]:
    """`sum_of_squares`, `point_scatter` and, from two clusters on, `davies_bouldin`, in one pass over the rows."""
    points, groups = _clustered(X, labels)
    sizes = np.bincount(groups)
    centroids = group_means(points, np.ones(len(points)), groups, len(sizes))
    squares = squared_errors(points, centroids, groups)
    found = {"sum_of_squares": float(squares.sum()), "point_scatter": float(np.bincount(groups, squares) @ sizes)}
    if len(centroids) > 1:
        spreads, worst = np.bincount(groups, np.sqrt(squares)) / sizes, 0.0
        for block in blocks(len(centroids), len(centroids)):
            apart = cdist(centroids[block], centroids)
            worst += ((spreads[block, None] + spreads) / np.where(apart > 0, apart, np.inf)).max(axis=1).sum()
        found["davies_bouldin"] = float(worst / len(centroids))
    return found


def sum_of_squares(X: ArrayLike, labels: ArrayLike) -> float:
    """The sum of squared distances from rows to their centroids."""
    return compactness(X, labels)["sum_of_squares"]


def point_scatter(X: ArrayLike, labels: ArrayLike) -> float:
    """The sum of squared distances over all pairs of rows that share a cluster."""
    return compactness(X, labels)["point_scatter"]


def davies_bouldin(X: ArrayLike, labels: ArrayLike) -> float | None:
    """The mean of each cluster's worst ratio of spread to separation: lower is better. None below two."""
    return compactness(X, labels).get("davies_bouldin")


def silhouette(
    X: ArrayLike,
    labels: ArrayLike,
    metric: str | Metric = "euclidean",
    *,
    max_rows: int = SAMPLE_ROWS,
    random_state: int | None = 0,
) -> float | None:
    """The mean silhouette, from -1 to 1, on a sample past `max_rows` distinct rows. None below two clusters."""
    points, groups = _clustered(X, labels, allow_missing=Metric.of(metric).name == "gower")
    if not groups.any():
        return None
    # Rows are equal only if their labels are too, and the sample must not depend on how those are numbered.
    rows = collapse(points)
    pairs, weights = np.unique(rows.inverse * (groups.max() + 1) + groups, return_counts=True)
    point, label = np.divmod(pairs, groups.max() + 1)
    labelled = Rows(rows.points[point], weights.astype(np.float64), np.arange(len(pairs)))
    return silhouettes(labelled, [label], Metric.of(metric).fitted(points), max_rows, random_state)[0]


def silhouettes(
    rows: Rows, labelings: list[Ints], metric: Metric, max_rows: int, random_state: int | None
) -> list[float | None]:
    """The silhouette of each labelling of the distinct points, all from one pass over the distances."""
    chosen, weights = rows.sample(max_rows, generator(random_state))
    if len(chosen) < len(rows):
        weights = weights / weights.min()  # a sampled point stands for others, but is not equal to them
    points = metric.prepare(rows.points[chosen])
    groupings = [np.unique(labels[chosen], return_inverse=True)[1] for labels in labelings]
    masses = [np.bincount(groups, weights) for groups in groupings]
    totals = np.zeros(len(groupings))
    for block in blocks(len(points), len(points), cells=1 << 19):
        distances = metric.between(points, points[block])
        at = np.arange(distances.shape[1])
        distances[block.start + at, at] = 0
        for which, (groups, mass) in enumerate(zip(groupings, masses, strict=True)):
            if len(mass) < 2:
                continue
            sums, own = group_sums(distances, weights, groups, len(mass)), groups[block]
            inside = sums[own, at] / np.maximum(mass[own] - 1, 1e-300)
            sums[own, at] = np.inf
            outside = (sums / mass[:, None]).min(axis=0)
            widths = (outside - inside) / np.maximum(np.maximum(inside, outside), 1e-300)
            totals[which] += (widths * (mass[own] > 1)) @ weights[block]
    return [float(t / weights.sum()) if len(m) > 1 else None for t, m in zip(totals, masses, strict=True)]


def _contingency(left: ArrayLike, right: ArrayLike) -> coo_array:
    ours, theirs = (np.unique(np.asarray(side), return_inverse=True)[1] for side in (left, right))
    if ours.shape != theirs.shape or not ours.size:
        raise InputError(f"Cannot compare {ours.size} labels with {theirs.size}. Give one of each a row.")
    table = coo_array((np.ones(len(ours)), (ours, theirs)))
    table.sum_duplicates()
    return table


def adjusted_rand(labels: ArrayLike, classes: ArrayLike) -> float:
    """Agreement on pairs of rows: 1 for the same partition, about 0 by chance. Noise counts as one group."""
    table = _contingency(labels, classes)
    both, ours, theirs, pairs = (
        float(np.sum(counts * (counts - 1)))
        for counts in (table.data, table.sum(axis=1), table.sum(axis=0), table.sum())
    )
    expected, most = ours * theirs / (pairs or 1), (ours + theirs) / 2
    return 1.0 if both == most else (both - expected) / (most - expected)


def purity(labels: ArrayLike, classes: ArrayLike) -> float:
    """The share of rows that are in their cluster's commonest class. Noise counts as one group."""
    table = _contingency(labels, classes)
    return float(table.max(axis=1).sum() / table.sum())


def stability(model: Clusterer, X: ArrayLike, resamples: int = 10, random_state: int | None = 0) -> float:
    """The mean adjusted Rand index between a fitted model and its refits on random 80 % of the rows."""
    rows, rng = collapse(as_matrix(X, allow_missing=True)), generator(random_state)
    labels = model.predict(rows.points)
    everyone = np.sort(rows.inverse)
    agreements = []
    for _ in range(whole("resamples", resamples)):
        drawn = rng.choice(everyone, int(np.ceil(0.8 * len(everyone))), replace=False)
        if len(np.unique(drawn)) <= labels.max():
            agreements.append(0.0)  # too few distinct rows were drawn to find these clusters again
            continue
        agreements.append(adjusted_rand(labels[drawn], model.unfitted().fit(rows.points[drawn]).labels_))
    return float(np.mean(agreements))
