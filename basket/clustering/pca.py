"""Principal component analysis."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from basket.clustering.base import whole
from basket.clustering.rows import Floats, collapse
from basket.clustering.transformer import Transformer
from basket.errors import InputError


class PCA(Transformer):
    """Keeps `n_components` axes or, given a share below 1, the fewest that explain that much variance."""

    stored = ("mean_", "components_", "explained_variance_ratio_")

    def __init__(self, n_components: float = 2) -> None:
        self.n_components = n_components

    def _fit(self, matrix: Floats) -> None:
        rows = collapse(matrix)
        width = rows.points.shape[1]
        self.mean_ = rows.weights @ rows.points / rows.weights.sum()
        centered = (rows.points - self.mean_) * np.sqrt(rows.weights)[:, None]
        variances, axes = np.linalg.eigh(centered.T @ centered)
        variances, axes = np.maximum(variances[::-1], 0), axes.T[::-1]
        shares = variances / (variances.sum() or 1)
        if 0 < self.n_components < 1:
            count = min(width, int(np.searchsorted(np.cumsum(shares), self.n_components)) + 1)
        else:
            count = whole("n_components", self.n_components)
        if count > width:
            raise InputError(f"Cannot keep {count} components of {width} columns. Ask for at most {width}.")
        signs = np.sign(axes[np.arange(width), np.abs(axes).argmax(axis=1)])
        self.components_, self.explained_variance_ratio_ = (axes * signs[:, None])[:count], shares[:count]

    def _transform(self, matrix: Floats) -> Floats:
        # Not BLAS, whose rounding depends on a row's position: equal rows must stay equal.
        return np.einsum("ij,kj->ik", matrix - self.mean_, np.ascontiguousarray(self.components_))

    def _names_out(self, names: NDArray[np.object_]) -> NDArray[np.object_]:
        return np.array([f"pca{at}" for at in range(len(self.components_))], dtype=object)
