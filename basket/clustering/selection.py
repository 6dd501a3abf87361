"""Choose the number of clusters."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from basket.clustering import scores
from basket.clustering.base import Clusterer, one_of
from basket.clustering.distances import Metric
from basket.clustering.hierarchical import Hierarchical
from basket.clustering.kmeans import KMeans
from basket.clustering.mixture import Mixture
from basket.clustering.naive_bayes import NaiveBayesMixture
from basket.clustering.rows import Ints, Rows, as_matrix, collapse
from basket.errors import InputError

CRITERIA = ("silhouette", "bic")


@dataclass(frozen=True)
class Choice:
    """The best fitted `model`, its `k`, and the `scores` of every k tried, by measure."""

    model: Clusterer
    k: int
    criterion: str
    scores: dict[int, dict[str, float]]


def choose_k(
    estimator: Clusterer,
    X: ArrayLike,
    ks: Iterable[int] = range(2, 11),
    *,
    criterion: str | None = None,
    metric: str | Metric | None = None,
) -> Choice:
    """Fit each of `ks` that the data allows and keep the best: by BIC for a mixture, else by silhouette.

    The silhouette is measured with `metric`, by default the estimator's own.
    """
    default = "bic" if isinstance(estimator, Mixture) else "silhouette"
    criterion = one_of("The criterion", criterion or default, CRITERIA)
    if criterion == "bic" and not isinstance(estimator, Mixture):
        raise InputError("BIC needs a likelihood, which only the mixtures have. Choose by silhouette.")
    wanted = sorted(set(ks))
    if not wanted:
        raise InputError("There is no number of clusters to try. Give at least one.")
    rows = collapse(as_matrix(X, allow_missing=estimator._allows_missing()))
    rows.require(wanted[0])
    if metric is None and isinstance(estimator, NaiveBayesMixture):
        metric = Metric("gower", nominal=tuple(range(rows.points.shape[1])))
    distance = Metric.of(metric or estimator.get_params().get("metric", "euclidean")).fitted(rows.points)

    models = _fit_each(estimator, rows, wanted)
    labelings = [_of_points(model.labels_, rows) for model in models.values()]
    seed = getattr(estimator, "random_state", 0)
    widths = scores.silhouettes(rows, labelings, distance, scores.SAMPLE_ROWS, seed)
    table: dict[int, dict[str, float]] = {}
    for (k, model), width in zip(models.items(), widths, strict=True):
        table[k] = {} if width is None else {"silhouette": width}
        if isinstance(model, KMeans):
            table[k]["sum_of_squares"] = model.inertia_
        if isinstance(model, Mixture):
            table[k] |= {"log_likelihood": model.log_likelihood_, "bic": model.bic_}
    best = min(table, key=lambda k: table[k]["bic"] if criterion == "bic" else -table[k].get("silhouette", -1))
    return Choice(models[best], best, criterion, table)


def _fit_each(estimator: Clusterer, rows: Rows, ks: list[int]) -> dict[int, Clusterer]:
    first = estimator.unfitted(n_clusters=ks[0]).fit(rows)
    models = {ks[0]: first}
    for k in ks[1:]:
        try:
            models[k] = first.cut(k) if isinstance(first, Hierarchical) else first.unfitted(n_clusters=k).fit(rows)
        except InputError:  # the same settings worked for a smaller k, so the distinct rows have run out
            break
    return models


def _of_points(labels: Ints, rows: Rows) -> Ints:
    by_point = np.empty(len(rows), dtype=np.int32)
    by_point[rows.inverse] = labels
    return by_point
