"""The naive Bayes mixture, or latent class model, for categorical attributes."""

from __future__ import annotations

import numpy as np

from basket.clustering.mixture import Mixture
from basket.clustering.rows import Floats, Rows
from basket.errors import InputError

MAX_CATEGORIES = 1000
LEAST_PROBABILITY = 1e-15


class NaiveBayesMixture(Mixture):
    """Classes within which the columns are independent. Each distinct number of a column is a category.

    NaN, and a category not seen in `fit`, is left out of the likelihood. `probabilities_[j]` is the
    (class, category) table of column j, in the order of `categories_[j]`.
    """

    trial_rows = 4000
    trial_tolerance = 1e-5
    finalists = 10
    cheap_round = 10_000
    stored = (
        "coefficients_",
        "categories_",
        "weights_",
        "probabilities_",
        "n_parameters_",
        "log_likelihood_",
        "bic_",
        "converged_",
    )

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        n_init: int = 40,
        max_iter: int = 5000,
        tol: float = 1e-9,
        random_state: int | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _allows_missing(self) -> bool:
        return True

    def _prepare(self, rows: Rows) -> None:
        self.categories_ = [np.unique(column[~np.isnan(column)]) for column in rows.points.T]
        sizes = [len(values) for values in self.categories_]
        if max(sizes) > MAX_CATEGORIES:
            raise InputError(
                f"Column {np.argmax(sizes)} has {max(sizes):,} different values, and a naive Bayes mixture "
                f"takes at most {MAX_CATEGORIES:,} categories. Cut measurements into bands first."
            )
        if not max(sizes):
            raise InputError("Every value is missing. Pass at least one column that has values.")
        self._sizes = np.array([size for size in sizes if size])
        self._starts = np.cumsum(self._sizes) - self._sizes

    def _statistics(self, points: Floats) -> Floats:
        values = np.ones((1 + sum(map(len, self.categories_)), len(points)))
        at = 1
        for column, categories in zip(np.ascontiguousarray(points.T), self.categories_, strict=True):
            values[at : at + len(categories)] = column == categories[:, None]
            at += len(categories)
        return values

    def _start(self, points: Floats, weights: Floats, restart: int, rng: np.random.Generator) -> Floats:
        return np.column_stack([np.ones(self.n_clusters), rng.random((self.n_clusters, self._sizes.sum()))])

    def _probabilities(self, sums: Floats) -> Floats:
        counts = sums[..., 1:] + 1e-200  # a category that a sample lacks must not divide by zero
        answered = np.add.reduceat(counts, self._starts, axis=-1)
        return counts / np.repeat(answered, self._sizes, axis=-1)

    def _maximize(self, sums: Floats) -> Floats:
        weights = sums[..., :1] / sums[..., :1].sum(axis=-2, keepdims=True)
        shares = np.concatenate([weights, self._probabilities(sums)], axis=-1)
        return np.log(np.maximum(shares, LEAST_PROBABILITY))

    def _keep(self, sums: Floats) -> int:
        ends = np.cumsum([len(values) for values in self.categories_])
        self.probabilities_ = np.split(self._probabilities(sums), ends[:-1], axis=1)
        return len(sums) * int((self._sizes - 1).sum())
