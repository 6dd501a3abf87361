"""Fuzzy c-means (Bezdek)."""

from __future__ import annotations

import numpy as np
from scipy.spatial.distance import cdist, pdist

from basket.clustering.base import SoftClusterer, above, generator, whole
from basket.clustering.kmeans import TRIAL_ROWS, seed_centers
from basket.clustering.rows import Floats, Ints, Rows, blocks

FUZZINESS = [1 + 0.5**halvings for halvings in range(6)]


class FuzzyCMeans(SoftClusterer):
    """Minimises the sum of membership ** `fuzziness` × squared distance. Near 1, it is k-means.

    With many columns, the usual fuzziness of 2 draws centres onto each other. So unless one is given,
    `fuzziness_` is the first of 2, 1.5, 1.25, … that keeps them apart.
    """

    stored = ("cluster_centers_", "fuzziness_", "objective_", "n_iter_", "converged_")

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        fuzziness: float | None = None,
        n_init: int = 4,
        max_iter: int = 1000,
        tol: float = 1e-8,
        random_state: int | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.fuzziness = fuzziness
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def _fit(self, rows: Rows) -> Ints:
        k = whole("n_clusters", self.n_clusters)
        wanted = FUZZINESS if self.fuzziness is None else [above("fuzziness", self.fuzziness, 1)]
        rows.require(k)
        rng = generator(self.random_state)
        chosen, weights = rows.sample(max(TRIAL_ROWS, 100 * k), rng)
        sample = rows.points[chosen]
        for fuzziness in wanted:
            self.fuzziness_ = fuzziness
            seeded = (seed_centers(sample, weights, k, rng) for _ in range(whole("n_init", self.n_init)))
            starts = seeded if rows.start is None else [rows.start_centers(k)]
            best = min((self._settle(sample, weights, start) for start in starts), key=lambda trial: trial[0])
            spread = np.average(cdist(best[1], sample).min(axis=0), weights=weights)
            if (pdist(best[1]) > spread / 5).all():
                break
        if len(sample) < len(rows):
            best = self._settle(rows.points, rows.weights, best[1])
        self.objective_, self.cluster_centers_, self.n_iter_, self.converged_ = best
        return self._predict(rows.points)

    def _settle(self, points: Floats, weights: Floats, centers: Floats) -> tuple[float, Floats, int, bool]:
        """The objective, centres, rounds and convergence of one run."""
        last, tolerance = np.inf, above("tol", self.tol, 0)
        for rounds in range(1, whole("max_iter", self.max_iter) + 1):
            sums, mass, objective = np.zeros_like(centers), np.zeros((len(centers), 1)), 0.0
            for block in blocks(len(points), len(centers)):
                squares = cdist(centers, points[block], "sqeuclidean")
                pulls = self._shares(squares) ** self.fuzziness_ * weights[block]
                sums += pulls @ points[block]
                mass += pulls.sum(axis=1, keepdims=True)
                objective += float(np.einsum("ij,ij->", pulls, squares))
            centers = np.divide(sums, mass, out=centers.copy(), where=mass > 0)
            if last - objective <= tolerance * objective:
                return objective, centers, rounds, True
            last = objective
        return objective, centers, rounds, False

    def _shares(self, squares: Floats) -> Floats:
        # Ratios to the nearest centre lie in [0, 1], so no power overflows; a point on a centre is all its own.
        ratios = np.divide(squares.min(axis=0), squares, out=np.ones_like(squares), where=squares > 0)
        ratios **= 1 / (self.fuzziness_ - 1)
        return ratios / ratios.sum(axis=0)

    def _memberships(self, points: Floats) -> Floats:
        return self._shares(cdist(self.cluster_centers_, points, "sqeuclidean")).T
