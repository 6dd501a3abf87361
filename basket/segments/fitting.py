"""Fits the method that the settings name, and scores the result."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basket import clustering
from basket.clustering import Metric, scores
from basket.clustering.base import NOISE, Clusterer, SoftClusterer
from basket.clustering.rows import Floats
from basket.errors import InputError
from basket.segments.settings import SegmentSettings

log = logging.getLogger("basket")

# Shoppers form a continuum, in which the silhouette favours a split in two that nobody can act on.
KS_FOR_ORDER_LINES = (4, 8)
KS_FOR_TABLES = (2, 10)
MAX_SEGMENTS = 10_000
MAX_MEMBERSHIPS = 200_000_000


@dataclass(frozen=True)
class Fit:
    estimator: Clusterer
    k: int
    scores: dict[int, dict[str, float]]
    summary: dict[str, Any]


def fit(points: Floats, metric: Metric, settings: SegmentSettings, usual_ks: tuple[int, int]) -> Fit:
    estimator = _estimator(settings, metric)
    summary: dict[str, Any] = {"method": settings.method, "metric": metric.name, "chosen_by": None}
    if settings.method == "dbscan" or settings.height is not None:
        k = int(estimator.fit(points).labels_.max()) + 1
        if k > MAX_SEGMENTS:
            wider = "--eps or --min-neighbors" if settings.method == "dbscan" else "--height"
            raise InputError(f"That makes {k:,} segments, and at most {MAX_SEGMENTS:,} are kept. Raise {wider}.")
        width = scores.silhouette(points, estimator.labels_, metric, random_state=settings.seed)
        table = {k: {} if width is None else {"silhouette": width}}
    else:
        ks = _ks(settings, usual_ks, len(points))
        if isinstance(estimator, SoftClusterer) and ks[-1] * len(points) > MAX_MEMBERSHIPS:
            raise InputError(
                f"{ks[-1]} weights for each of {len(points):,} rows are more than the {MAX_MEMBERSHIPS:,} that a "
                "run may store. Ask for fewer segments, or pass --method kmeans."
            )
        choice = clustering.choose_k(estimator, points, ks, criterion=settings.choose_by, metric=metric)
        estimator, k, table = choice.model, choice.k, choice.scores
        summary["chosen_by"] = choice.criterion if len(table) > 1 else None
    return Fit(estimator, k, table, summary | _caveats(estimator, k))


def final_scores(
    fitted: Fit, points: Floats, vectors: Floats, truth: pa.ChunkedArray | None, settings: SegmentSettings
) -> dict[str, float]:
    """The scores that are measured for the chosen k alone."""
    labels = fitted.estimator.labels_
    found = {
        "sum_of_squares": scores.sum_of_squares(vectors, labels),
        "point_scatter": scores.point_scatter(vectors, labels),
        "davies_bouldin": scores.davies_bouldin(vectors, labels),
    }
    if truth is not None:
        classes = pc.index_in(truth, pc.unique(truth).drop_null()).fill_null(-1).to_numpy()
        known = classes >= 0
        if not known.any():
            raise InputError(f'--truth "{settings.truth}" is empty for every row. Pass a column of known classes.')
        found["adjusted_rand"] = scores.adjusted_rand(labels[known], classes[known])
        found["purity"] = scores.purity(labels[known], classes[known])
    if settings.stability:
        found["stability"] = scores.stability(fitted.estimator, points, settings.stability, settings.seed)
    return {measure: value for measure, value in found.items() if value is not None}


def _ks(settings: SegmentSettings, usual: tuple[int, int], rows: int) -> range:
    if settings.k is not None:
        return range(settings.k, settings.k + 1)
    # A handful of customers should not come out as a segment each.
    most = settings.max_k or max(min(usual[1], max(2, rows // 5)), (settings.min_k or 0) + 4 * bool(settings.min_k))
    return range(settings.min_k or (usual[0] if usual[0] <= most else min(2, most)), most + 1)


def _estimator(settings: SegmentSettings, metric: Metric) -> Clusterer:
    kinds: dict[str, type[Clusterer]] = {
        "kmeans": clustering.KMeans,
        "kmedoids": clustering.KMedoids,
        "hierarchical": clustering.Hierarchical,
        "dbscan": clustering.DBSCAN,
        "gaussian": clustering.GaussianMixture,
        "naive-bayes": clustering.NaiveBayesMixture,
        "fuzzy": clustering.FuzzyCMeans,
    }
    estimator = kinds[settings.method]()
    given = {name: getattr(settings, name) for name in ("height", "eps", "min_neighbors", "covariance", "fuzziness")}
    given |= {"metric": metric, "n_init": settings.restarts, "random_state": settings.seed}
    given["linkage"] = settings.linkage or ("ward" if metric.name == "euclidean" else "average")
    known = estimator.get_params()
    return estimator.set_params(**{name: value for name, value in given.items() if name in known and value is not None})


def _caveats(estimator: Clusterer, k: int) -> dict[str, Any]:
    """Say where the fit is less than the plain method, and return the same for the summary."""
    summary: dict[str, Any] = {"converged": bool(getattr(estimator, "converged_", True))}
    if not summary["converged"]:
        log.warning("The fit ran out of rounds before it settled. Fewer segments or features usually settle.")
    if isinstance(estimator, clustering.Hierarchical):
        summary |= {"linkage": estimator.linkage, "summarized": estimator.summarized_, "leaves": len(estimator.leaves_)}
        if estimator.summarized_:
            log.warning(
                "There are too many rows to merge one by one with %s linkage. The tree joins %s groups of close "
                "rows, and each row follows its group.",
                estimator.linkage,
                f"{len(estimator.leaves_):,}",
            )
    if isinstance(estimator, clustering.FuzzyCMeans):
        summary["fuzziness"] = estimator.fuzziness_
    if isinstance(estimator, clustering.KMedoids):
        summary["sampled"] = estimator.sampled_
    if isinstance(estimator, clustering.DBSCAN):
        summary |= {"eps": estimator.eps_, "min_neighbors": estimator.min_neighbors}
        if estimator.eps is None:
            log.info(
                "Took --eps %.4g, the knee of the distances to neighbour %d.", estimator.eps_, estimator.min_neighbors
            )
        if np.all(estimator.labels_ == NOISE):
            log.warning("Every row is noise. Raise --eps or lower --min-neighbors; without --eps, one is chosen.")
    elif empty := k - len(np.unique(estimator.labels_)):
        log.warning("%d of the %d segments are nobody's likeliest, and have only membership weights.", empty, k)
    return summary
