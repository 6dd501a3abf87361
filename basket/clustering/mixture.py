"""The one EM loop, in log space, behind every mixture.

Each component's log density is linear in some statistics of a row (its values and their products, or its
one-hot categories). So the E step is one matrix product, the M step needs only the weighted sums of those
statistics, and all restarts run side by side in the same products.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from basket.clustering.base import SoftClusterer, above, generator, whole
from basket.clustering.rows import Flags, Floats, Ints, Rows, blocks, group_sums

CACHED_CELLS = 1 << 24  # statistics of up to 128 MB are kept between rounds
LEAST_LOG_WEIGHT = -100.0  # keeps subnormal numbers, which are slow, out of the products


@dataclass
class Runs:
    """Restarts of EM. `sums` is (restart, component, statistic); statistic 0 is the component's mass."""

    sums: Floats
    log_likelihoods: Floats
    rounds: Ints
    converged: Flags


class Mixture(SoftClusterer):
    """Restarts compete at a loose tolerance, on a sample if the data is large, and the best are finished.

    EM ends when a round gains less than `tol` a row. With more components than the data has, it creeps on
    for thousands of rounds, so on large data `tol` grows with the work of a round, up to `trial_tolerance`.
    """

    trial_rows = 8000
    trial_tolerance = 1e-3
    finalists = 3
    cheap_round = 500_000  # rows × components × statistics

    n_clusters: int
    n_init: int
    max_iter: int
    tol: float
    random_state: int | None

    def _prepare(self, rows: Rows) -> None:
        """Learn what `_statistics` and `_maximize` need to know of the data."""
        raise NotImplementedError

    def _statistics(self, points: Floats) -> Floats:
        """A (statistic, row) matrix whose first statistic is 1."""
        raise NotImplementedError

    def _start(self, points: Floats, weights: Floats, restart: int, rng: np.random.Generator) -> Floats:
        """The (component, statistic) sums from which a restart begins."""
        raise NotImplementedError

    def _maximize(self, sums: Floats) -> Floats:
        """Coefficients that turn statistics into log(weight × density), shaped like `sums`."""
        raise NotImplementedError

    def _keep(self, sums: Floats) -> int:
        """Set the readable parameters from the final sums; return how many of the components' are free."""
        raise NotImplementedError

    def _least_mass(self) -> float:
        """A component lighter than this has collapsed, and its restart is the last choice."""
        return 0.0

    def _fit(self, rows: Rows) -> Ints:
        k, tolerance = whole("n_clusters", self.n_clusters), above("tol", self.tol, 0)
        rows.require(k)
        rng = generator(self.random_state)
        self._prepare(rows)
        chosen, weights = rows.sample(max(self.trial_rows, 100 * k), rng)
        sample = rows.points[chosen]
        restarts = whole("n_init", self.n_init) if k > 1 else 1
        if rows.start is None:
            starts = np.stack([self._start(sample, weights, restart, rng) for restart in range(restarts)])
        else:
            starts = self._sums_of_start(rows, k)[None]
        runs = self._climb(sample, weights, starts, max(tolerance, self.trial_tolerance))
        finalists = self._ranked(runs)[: self.finalists if len(sample) == len(rows) else 1]
        dearness = len(rows) * starts[0].size / self.cheap_round
        tolerance = max(tolerance, min(tolerance * dearness, self.trial_tolerance))
        runs = self._climb(rows.points, rows.weights, runs.sums[finalists], tolerance)
        best = self._ranked(runs)[0]

        sums = runs.sums[best]
        self.coefficients_ = self._maximize(sums[None])[0]
        self.weights_ = sums[:, 0] / sums[:, 0].sum()
        self.n_parameters_ = self._keep(sums) + k - 1
        self.n_iter_, self.converged_ = int(runs.rounds[best]), bool(runs.converged[best])
        memberships, densities = self._posterior(rows.points)
        self.log_likelihood_ = float(densities @ rows.weights)
        self.bic_ = float(self.n_parameters_ * np.log(rows.weights.sum()) - 2 * self.log_likelihood_)
        return memberships.argmax(axis=1)

    def _sums_of_start(self, rows: Rows, k: int) -> Floats:
        assert rows.start is not None
        labels, weights = np.maximum(rows.start, 0), rows.weights * (rows.start >= 0)
        parts = (
            group_sums(self._statistics(rows.points[block]).T, weights[block], labels[block], k)
            for block in blocks(len(rows), len(self._statistics(rows.points[:1])))
        )
        return sum(parts, np.zeros(1))

    def _ranked(self, runs: Runs) -> Ints:
        return np.lexsort((-runs.log_likelihoods, runs.sums[:, :, 0].min(axis=1) < self._least_mass()))

    def _climb(self, points: Floats, weights: Floats, sums: Floats, tolerance: float) -> Runs:
        """EM from each start, until a round gains less than `tolerance` a row."""
        count, k, width = sums.shape
        runs = Runs(sums.copy(), np.full(count, -np.inf), np.zeros(count, dtype=int), np.zeros(count, dtype=bool))

        def statistics() -> Iterator[tuple[Floats, Floats]]:
            for block in blocks(len(points), max(width, count * k)):
                yield self._statistics(points[block]), weights[block]

        cached = list(statistics()) if len(points) * width <= CACHED_CELLS else None
        for _ in range(whole("max_iter", self.max_iter)):
            active = np.flatnonzero(~runs.converged)
            if not len(active):
                break
            coefficients = self._maximize(runs.sums[active]).reshape(-1, width)
            totals, likelihoods = np.zeros_like(coefficients), np.zeros(len(active))
            for values, block_weights in cached or statistics():
                shares = (coefficients @ values).reshape(len(active), k, -1)
                likelihoods += _normalize(shares, block_weights) @ block_weights
                totals += shares.reshape(len(totals), -1) @ values.T
            runs.converged[active] = likelihoods - runs.log_likelihoods[active] < tolerance * weights.sum()
            runs.sums[active], runs.log_likelihoods[active] = totals.reshape(-1, k, width), likelihoods
            runs.rounds[active] += 1
        return runs

    def _posterior(self, points: Floats) -> tuple[Floats, Floats]:
        memberships, densities = np.empty((len(points), len(self.coefficients_))), np.empty(len(points))
        for block in blocks(len(points), max(self.coefficients_.shape)):
            shares = self.coefficients_ @ self._statistics(points[block])
            densities[block] = _normalize(shares, 1.0)
            memberships[block] = shares.T
        return memberships, densities

    def _memberships(self, points: Floats) -> Floats:
        return self._posterior(points)[0]

    def score_samples(self, X: ArrayLike) -> Floats:
        """The log density of each row."""
        return self._posterior(self._new_rows(X))[1]

    def score(self, X: ArrayLike, y: object = None) -> float:
        return float(self.score_samples(X).mean())

    def bic(self, X: ArrayLike) -> float:
        """The Bayesian information criterion: lower is better."""
        densities = self.score_samples(X)
        return float(self.n_parameters_ * np.log(len(densities)) - 2 * densities.sum())


def _normalize(logs: Floats, weights: Floats | float) -> Floats:
    """Turn (…, component, row) log weights into shares of `weights` in place; return each row's log sum."""
    peak = logs.max(axis=-2, keepdims=True)
    logs -= peak
    np.maximum(logs, LEAST_LOG_WEIGHT, out=logs)
    np.exp(logs, out=logs)
    total = logs.sum(axis=-2, keepdims=True)
    logs *= weights / total
    return (np.log(total) + peak)[..., 0, :]
