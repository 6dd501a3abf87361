"""scikit-learn's estimator conventions, without depending on it."""

from __future__ import annotations

import inspect
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from basket.clustering.rows import Floats, Ints, Rows, as_matrix, collapse
from basket.errors import InputError, did_you_mean

NOISE = -1


class Estimator:
    """Parameters are the constructor's arguments; what `fit` learns ends in an underscore."""

    stored: ClassVar[tuple[str, ...]] = ()  # the fitted attributes that a saved model keeps
    n_features_in_: int

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        known = self.get_params()
        for name, value in params.items():
            if name not in known:
                raise InputError(f'{type(self).__name__} has no parameter "{name}".{did_you_mean(name, known)}')
            setattr(self, name, value)
        return self

    def unfitted(self, **params: Any) -> Self:
        """A fresh estimator with the same parameters, but for those given."""
        return type(self)(**self.get_params()).set_params(**params)

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = (f"{k}={v!r}" for k, v in self.get_params().items() if repr(v) != repr(defaults[k].default))
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_features_in_")

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so it is there to import.
        from sklearn import utils  # type: ignore[import-untyped, import-not-found, unused-ignore]

        return utils.Tags(
            estimator_type="clusterer" if isinstance(self, Clusterer) else None,
            target_tags=utils.TargetTags(required=False),
            transformer_tags=utils.TransformerTags() if hasattr(self, "transform") else None,
        )

    def _allows_missing(self) -> bool:
        return False

    def _matrix(self, X: ArrayLike) -> Floats:
        return as_matrix(X, allow_missing=self._allows_missing())

    def _new_rows(self, X: ArrayLike) -> Floats:
        """Checked input for a fitted estimator."""
        if not self.__sklearn_is_fitted__():
            raise InputError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        matrix = self._matrix(X)
        if matrix.shape[1] != self.n_features_in_:
            raise InputError(
                f"The data has {matrix.shape[1]} columns, but the model was fitted on "
                f"{self.n_features_in_}. Pass the same columns in the same order."
            )
        return matrix


class Clusterer(Estimator):
    """Fits on distinct rows in a fixed order, so the order of the input never matters."""

    labels_: Ints

    def fit(self, X: ArrayLike | Rows, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        rows = X if isinstance(X, Rows) else collapse(self._matrix(X), sample_weight)
        self.labels_ = self._fit(rows)[rows.inverse]
        self.n_features_in_ = rows.points.shape[1]
        return self

    def fit_predict(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Ints:
        return self.fit(X, sample_weight=sample_weight).labels_

    def predict(self, X: ArrayLike) -> Ints:
        return self._predict(self._new_rows(X))

    def _fit(self, rows: Rows) -> Ints:
        """Learn from `rows` and return the label of each distinct point."""
        raise NotImplementedError

    def _predict(self, points: Floats) -> Ints:
        raise NotImplementedError


class SoftClusterer(Clusterer):
    """Gives each row a weight in every cluster; the weights of a row sum to 1."""

    def predict_proba(self, X: ArrayLike) -> Floats:
        return self._memberships(self._new_rows(X))

    def _predict(self, points: Floats) -> Ints:
        return self._memberships(points).argmax(axis=1)

    def _memberships(self, points: Floats) -> Floats:
        raise NotImplementedError


class Transformer(Estimator):
    def fit(self, X: ArrayLike, y: object = None) -> Self:
        raise NotImplementedError

    def transform(self, X: ArrayLike) -> Floats:
        raise NotImplementedError

    def fit_transform(self, X: ArrayLike, y: object = None) -> Floats:
        return self.fit(X).transform(X)


def whole(name: str, value: Any, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def above(name: str, value: Any, bound: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not bound < float(value) < np.inf:
        raise InputError(f"{name} must be a number above {bound:g}, not {value!r}.")
    return float(value)


def one_of(name: str, value: str, known: Collection[str]) -> str:
    if value not in known:
        raise InputError(
            f'{name} "{value}" is not known.{did_you_mean(str(value), known)} Choose from: {", ".join(known)}.'
        )
    return value


def generator(random_state: int | None) -> np.random.Generator:
    return np.random.default_rng(None if random_state is None else whole("random_state", random_state, 0))
