"""A search over subsets of attributes for the one in which the rows cluster best."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from basket.clustering.base import generator, whole
from basket.clustering.kmeans import lloyd, seed_centers
from basket.clustering.rows import Floats, Ints, collapse, group_means
from basket.clustering.transformer import Transformer
from basket.errors import InputError

SAMPLE_ROWS = 1500
MAX_ATTRIBUTES = 500
LEAST_GAIN = 0.05  # nats a row; evenly spread noise gains 0
LEAST_EXPLAINED = 0.1
Subset = tuple[int, ...]


class AttributeSearch(Transformer):
    """Keeps the attributes that carry clusters and drops the noisy ones.

    A subset is scored by how much better k-means clusters with a shared covariance describe it than one
    Gaussian does, after paying for the labels: ½ log(det T / det W) − entropy. Noise, even correlated
    noise, scores 0 or less. From all attributes, from each alone, and then from the best so far plus one,
    the search clusters, keeps the attributes that the clusters explain, and repeats.

    `groups` gives each column's attribute, where several columns (one-hot) stand or fall together.
    If no subset scores, all are kept and `found_` is false. `support_` flags the kept columns.
    """

    stored = ("support_", "gain_", "found_")

    def __init__(
        self, n_clusters: int | None = None, *, groups: Sequence[int] | None = None, random_state: int | None = 0
    ) -> None:
        self.n_clusters = n_clusters
        self.groups = groups
        self.random_state = random_state

    def _fit(self, matrix: Floats) -> None:
        rows, rng = collapse(matrix), generator(self.random_state)
        width = rows.points.shape[1]
        groups = np.unique(np.arange(width) if self.groups is None else self.groups, return_inverse=True)[1]
        if len(groups) != width:
            raise InputError(f"There are {len(groups)} groups for {width} columns. Give one each.")
        if groups.max() >= MAX_ATTRIBUTES:
            raise InputError(f"The search takes at most {MAX_ATTRIBUTES} attributes, not {groups.max() + 1}. Use PCA.")
        everyone = np.sort(rows.inverse)
        sample = rows.points[rng.choice(everyone, min(SAMPLE_ROWS, len(everyone)), replace=False)]
        ks = (2, 3, 4, 6, 8) if self.n_clusters is None else (whole("n_clusters", self.n_clusters),)
        search = _Search(_smoothed(sample, rng), groups, rng)
        self.gain_, kept = search.run([k for k in ks if 1 < k <= len(sample) / 5])
        self.found_ = self.gain_ > LEAST_GAIN
        self.support_ = np.isin(groups, kept) if self.found_ else np.ones(width, dtype=bool)

    def _transform(self, matrix: Floats) -> Floats:
        return matrix[:, self.support_]

    def _names_out(self, names: NDArray[np.object_]) -> NDArray[np.object_]:
        return names[self.support_]


def _smoothed(sample: Floats, rng: np.random.Generator) -> Floats:
    """Z-scores, with each step of a discrete column filled evenly: a coin toss is not two clusters."""
    steps = [np.diff(np.unique(column)) for column in sample.T]
    widths = np.array([gaps.min() if len(gaps) else 1.0 for gaps in steps])
    smooth = sample - sample.mean(axis=0) + widths * (rng.random(sample.shape) - 0.5)
    return (smooth - smooth.mean(axis=0)) / np.maximum(smooth.std(axis=0), 1e-300)


class _Search:
    def __init__(self, points: Floats, groups: Ints, rng: np.random.Generator) -> None:
        self.points, self.groups, self.rng = points, groups, rng
        self.ones = np.ones(len(points))
        self.tried: dict[tuple[Subset, int], tuple[float, Subset]] = {}

    def run(self, ks: list[int]) -> tuple[float, Subset]:
        everything = tuple(range(self.groups.max() + 1))
        best: tuple[float, Subset] = (0.0, ())
        starts = [everything, *((attribute,) for attribute in everything)]
        while True:
            leader = max((self._settle(start, k) for start in starts for k in ks), default=best)
            if leader[0] <= best[0] + LEAST_GAIN:
                return best
            best = leader
            starts = [tuple(sorted({*best[1], attribute})) for attribute in everything]

    def _settle(self, subset: Subset, k: int) -> tuple[float, Subset]:
        """Follow the explained attributes from `subset` until they no longer change."""
        for _ in range(6):
            if (subset, k) not in self.tried:
                self.tried[subset, k] = self._cluster(subset, k)
            gain, explained = self.tried[subset, k]
            if explained == subset:
                return gain, subset
            if not explained:
                break
            subset = explained
        return 0.0, ()

    def _cluster(self, subset: Subset, k: int) -> tuple[float, Subset]:
        columns, count = np.isin(self.groups, subset), len(self.points)
        space = np.ascontiguousarray(self.points[:, columns])
        restarts = 1 if len(subset) == 1 else 2 if len(subset) <= self.groups.max() else 5
        trials = (lloyd(space, self.ones, seed_centers(space, self.ones, k, self.rng), 12, 0) for _ in range(restarts))
        labels = min(trials, key=lambda trial: trial.inertia).labels
        shares, means = np.bincount(labels) / count, group_means(self.points, self.ones, labels, k)

        explained = np.zeros(self.groups.max() + 1)
        np.maximum.at(explained, self.groups, shares @ means**2)
        by_chance = (k - 1) * np.log(count) / count
        kept = tuple(np.flatnonzero(explained > max(LEAST_EXPLAINED, by_chance)).tolist())

        def volume(values: Floats) -> float:
            return np.linalg.slogdet(values.T @ values / count + 1e-6 * np.eye(len(values.T)))[1] / 2

        gain = volume(space) - volume(space - means[:, columns][labels]) + shares @ np.log(shares)
        return float(gain - by_chance * columns.sum() / 2), kept
