"""What the transformers share: the names of their output, and DataFrames on request."""

from __future__ import annotations

import importlib
import sys
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from basket.clustering.base import Estimator, one_of
from basket.clustering.rows import Floats
from basket.errors import InputError

CONTAINERS = ("default", "pandas", "polars")


class Transformer(Estimator):
    def fit(self, X: ArrayLike, y: object = None) -> Self:
        matrix = self._matrix(X)
        self._fit(matrix)
        self._remember_columns(X, matrix.shape[1])
        return self

    def transform(self, X: ArrayLike) -> Any:
        """An array, or the DataFrame that `set_output` or scikit-learn's `set_config` asks for."""
        values, container = self.transform_array(X), self._container()
        if container == "default":
            return values
        library, names = importlib.import_module(container), list(self.get_feature_names_out())
        if container == "polars":
            return library.DataFrame(values, schema=names, orient="row")
        return library.DataFrame(values, columns=names, index=X.index if isinstance(X, library.DataFrame) else None)

    def transform_array(self, X: ArrayLike) -> Floats:
        """An array, whatever output is configured."""
        return self._transform(self._new_rows(X))

    def fit_transform(self, X: ArrayLike, y: object = None) -> Any:
        return self.fit(X).transform(X)

    def set_output(self, *, transform: str | None = None) -> Self:
        if transform is not None:
            # scikit-learn's `clone` copies an attribute of this name.
            self._sklearn_output_config = {"transform": one_of("The output", transform, CONTAINERS)}
        return self

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[np.object_]:
        self._require_fitted()
        fitted = getattr(self, "feature_names_in_", None)
        given = fitted if input_features is None else input_features
        names = np.array([f"x{at}" for at in range(self.n_features_in_)] if given is None else given, dtype=object)
        if fitted is not None and not np.array_equal(names, fitted):
            raise InputError("input_features is not equal to feature_names_in_. Leave it out.")
        if len(names) != self.n_features_in_:
            raise InputError(f"input_features should have length equal to {self.n_features_in_}, not {len(names)}.")
        return self._names_out(names)

    def _container(self) -> str:
        if hasattr(self, "_sklearn_output_config"):
            return self._sklearn_output_config["transform"]
        sklearn = sys.modules.get("sklearn")
        return str(sklearn.get_config()["transform_output"]) if sklearn else "default"

    def _fit(self, matrix: Floats) -> None:
        raise NotImplementedError

    def _transform(self, matrix: Floats) -> Floats:
        raise NotImplementedError

    def _names_out(self, names: NDArray[np.object_]) -> NDArray[np.object_]:
        return names
