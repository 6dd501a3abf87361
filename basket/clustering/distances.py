"""Distances between rows."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.distance import cdist

from basket.clustering.base import Clusterer, one_of
from basket.clustering.rows import Floats, blocks
from basket.errors import InputError

METRICS = ("euclidean", "manhattan", "minkowski", "cosine", "jaccard", "gower")


@dataclass(frozen=True)
class Metric:
    """A distance. `p` is Minkowski's power; `nominal`, `weights` and `ranges` are Gower's.

    Jaccard reads a non-zero value as "present". Under cosine, a row of zeros is at 1 from any other row.
    Gower averages over the columns that both rows have: a mismatch in a `nominal` column counts 1, another
    difference counts as a share of the column's range. Rows with no column in common are at 1.
    """

    name: str = "euclidean"
    p: float = 2.0
    nominal: tuple[int, ...] = ()
    weights: tuple[float, ...] = ()
    ranges: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        one_of("The distance", self.name, METRICS)
        if not 1 <= self.p < np.inf:
            raise InputError(f"Minkowski's power must be a number of at least 1, not {self.p}.")
        if not all(0 < weight < np.inf for weight in self.weights):
            raise InputError(f"Gower's weights must be positive numbers, not {self.weights}.")

    @classmethod
    def of(cls, metric: str | Metric) -> Metric:
        return metric if isinstance(metric, Metric) else cls(metric)

    @property
    def power(self) -> float | None:
        """The Minkowski power with which a k-d tree can search prepared rows, if there is one."""
        return {"euclidean": 2.0, "manhattan": 1.0, "minkowski": self.p, "cosine": 2.0}.get(self.name)

    def fitted(self, points: Floats) -> Metric:
        """This metric with what it needs to know of the data."""
        if self.name != "gower" or self.ranges:
            return self
        width = points.shape[1]
        if len(self.weights) not in (0, width) or not set(self.nominal) <= set(range(width)):
            raise InputError(f"Gower's weights and nominal columns do not fit data with {width} columns.")
        spans = np.fmax.reduce(points) - np.fmin.reduce(points)
        ranges = tuple(np.where(spans > 0, spans, 1.0).tolist())
        return replace(self, ranges=ranges, weights=self.weights or (1.0,) * width)

    def prepare(self, points: Floats) -> Floats:
        """Rows in the form that `between` takes."""
        if self.name == "cosine":
            lengths = np.linalg.norm(points, axis=1, keepdims=True)
            return np.hstack([points / np.where(lengths > 0, lengths, 1), lengths == 0])
        if self.name == "jaccard":
            return (points != 0).astype(np.float64)
        if self.name == "gower":
            return points / np.array(self.ranges)
        return points

    def between(self, left: Floats, right: Floats) -> Floats:
        """The matrix of distances between two sets of prepared rows."""
        if self.name == "jaccard":
            shared = left @ right.T
            either = left.sum(axis=1)[:, None] + right.sum(axis=1) - shared
            return (either - shared) / np.maximum(either, 1)
        if self.name == "gower":
            return self._gower(left, right)
        if self.name == "cosine":
            return cdist(left, right, "sqeuclidean") / 2
        if self.power in (1, 2):
            return cdist(left, right, "cityblock" if self.power == 1 else "euclidean")
        return cdist(left, right, "minkowski", p=self.p)

    def pairwise(self, points: Floats) -> Floats:
        """The square matrix of prepared rows, built with no temporary of its size."""
        matrix = np.empty((len(points), len(points)))
        for block in blocks(len(points), len(points)):
            matrix[block] = self.between(points[block], points)
        np.fill_diagonal(matrix, 0)
        return matrix

    def _gower(self, left: Floats, right: Floats) -> Floats:
        total = np.zeros((len(left), len(right)))
        counted: Floats | float = 0.0
        for column, weight in enumerate(self.weights):
            ours, theirs = left[:, column, None], np.ascontiguousarray(right[:, column])
            gap = np.abs(ours - theirs)
            if column in self.nominal:
                gap = np.sign(gap)
            if np.isnan(ours).any() or np.isnan(theirs).any():
                counted = counted + weight * ~np.isnan(gap)
                gap = np.fmax(gap, 0)
            else:
                counted = counted + weight
            gap *= weight
            total += gap
        return np.divide(total, counted, out=np.ones_like(total), where=np.greater(counted, 0))


class MetricClusterer(Clusterer):
    """Takes any distance. Only Gower's can skip a missing value."""

    metric: str | Metric

    def _allows_missing(self) -> bool:
        return Metric.of(self.metric).name == "gower"


def require_euclidean(method: str, metric: str | Metric) -> None:
    """Methods built on means have no meaning under another distance."""
    name = Metric.of(metric).name
    if name != "euclidean":
        raise InputError(
            f"{method} works with means, so it cannot use the {name} distance. Use the Euclidean distance, "
            "or k-medoids, DBSCAN, or single, complete, average or medoid linkage, which take any."
        )
