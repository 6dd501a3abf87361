"""Fitted estimators as plain data that JSON can hold. Loading one runs no code from the data."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

import numpy as np

from basket.clustering.base import Estimator
from basket.clustering.dbscan import DBSCAN
from basket.clustering.distances import Metric
from basket.clustering.fuzzy import FuzzyCMeans
from basket.clustering.gaussian import GaussianMixture
from basket.clustering.hdbscan import HDBSCAN
from basket.clustering.hierarchical import Hierarchical
from basket.clustering.kmeans import KMeans
from basket.clustering.kmedoids import KMedoids
from basket.clustering.naive_bayes import NaiveBayesMixture
from basket.clustering.pca import PCA
from basket.clustering.rfm import RFM
from basket.clustering.scaling import Scaler
from basket.clustering.subsets import AttributeSearch
from basket.errors import InputError

ESTIMATORS: dict[str, type[Estimator]] = {
    kind.__name__: kind
    for kind in (
        *(KMeans, KMedoids, Hierarchical, DBSCAN, HDBSCAN, RFM, GaussianMixture, NaiveBayesMixture, FuzzyCMeans),
        *(Scaler, PCA, AttributeSearch),
    )
}


def to_data(model: Estimator) -> dict[str, Any]:
    """What `from_data` needs to predict or transform. The labels of the fitted rows are not kept."""
    model._require_fitted()
    names = ["n_features_in_", *model.stored, *(name for name in model.stored_if_set if name in vars(model))]
    return {
        "estimator": type(model).__name__,
        "params": {name: _plain(value) for name, value in model.get_params().items()},
        "fitted": {name: _plain(getattr(model, name)) for name in names},
    }


def from_data(data: dict[str, Any]) -> Any:
    try:
        kind = ESTIMATORS[data["estimator"]]
        model = kind(**{name: _rich(value) for name, value in data["params"].items()})
        for name in ("n_features_in_", *kind.stored, *(set(kind.stored_if_set) & set(data["fitted"]))):
            setattr(model, name, _rich(data["fitted"][name]))
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"This is not a model that this release stored ({error!r}). Fit it again.") from error
    return model


def _plain(value: Any) -> Any:
    if isinstance(value, Metric):
        return {"metric": {name: _plain(field) for name, field in asdict(value).items()}}
    if isinstance(value, np.ndarray):
        flat = value.ravel()
        if flat.dtype.kind == "f" and np.isnan(flat).any():
            flat = np.where(np.isnan(flat), np.array(None), flat)  # JSON has no NaN
        return {"type": value.dtype.name, "shape": list(value.shape), "values": flat.tolist()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _rich(value: Any) -> Any:
    if isinstance(value, list):
        return [_rich(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "metric" in value:
        fields: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in value["metric"].items()}
        return Metric(**fields)
    return np.array(value["values"], dtype=value["type"]).reshape(value["shape"])
