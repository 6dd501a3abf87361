"""scikit-learn's estimator conventions, without depending on it."""

from __future__ import annotations

import inspect
import sys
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
    stored_if_set: ClassVar[tuple[str, ...]] = ("feature_names_in_",)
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
            input_tags=utils.InputTags(allow_nan=self._allows_missing()),
            target_tags=utils.TargetTags(required=False),
            transformer_tags=utils.TransformerTags() if hasattr(self, "transform") else None,
        )

    def _allows_missing(self) -> bool:
        return False

    def _matrix(self, X: ArrayLike) -> Floats:
        return as_matrix(X, allow_missing=self._allows_missing())

    def _remember_columns(self, X: object, width: int) -> None:
        self.n_features_in_ = width
        vars(self).pop("feature_names_in_", None)
        if names := _column_names(X):
            self.feature_names_in_ = np.array(names, dtype=object)

    def _require_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            # Code that catches scikit-learn's own error has imported it.
            theirs = sys.modules.get("sklearn.exceptions")
            error = type("NotFittedError", (InputError, theirs.NotFittedError), {}) if theirs else InputError
            raise error(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def _new_rows(self, X: ArrayLike) -> Floats:
        """Checked input for a fitted estimator. The messages have the words that scikit-learn's checks look for."""
        self._require_fitted()
        fitted, given = list(getattr(self, "feature_names_in_", ())), _column_names(X)
        if fitted and given and fitted != given:
            raise InputError(_names_mismatch(fitted, given))
        matrix = self._matrix(X)
        if matrix.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {matrix.shape[1]} features, but {type(self).__name__} is expecting {self.n_features_in_} "
                f"features as input. It was fitted on {self.n_features_in_} columns; pass the same, in the same order."
            )
        return matrix


def _column_names(X: object) -> list[str]:
    """The names of a DataFrame's or Arrow table's columns; none unless all are text."""
    names = list(X.column_names if hasattr(type(X), "column_names") else getattr(X, "columns", ()))  # type: ignore[attr-defined]
    return names if all(isinstance(name, str) for name in names) else []


def _names_mismatch(fitted: list[str], given: list[str]) -> str:
    faults = {
        "Feature names unseen at fit time:": sorted(set(given) - set(fitted)),
        "Feature names seen at fit time, yet now missing:": sorted(set(fitted) - set(given)),
    }
    lines = [line for title, names in faults.items() if names for line in (title, *(f"- {n}" for n in names[:5]))]
    lines = lines or ["Feature names must be in the same order as they were in fit."]
    remedy = "Pass X[model.feature_names_in_]."
    return "\n".join(["The feature names should match those that were passed during fit.", *lines, remedy])


class Clusterer(Estimator):
    """Fits on distinct rows in a fixed order, so the order of the input never matters."""

    labels_: Ints

    def fit(self, X: ArrayLike | Rows, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        rows = X if isinstance(X, Rows) else collapse(self._matrix(X), sample_weight)
        self.labels_ = self._fit(rows).astype(np.intp, copy=False)[rows.inverse]
        self._remember_columns(X, rows.points.shape[1])
        if sample_weight is not None and (weightless := rows.inverse < 0).any():
            self.labels_[weightless] = self._predict(self._matrix(X)[weightless])  # type: ignore[arg-type]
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
