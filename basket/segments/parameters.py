"""The fitted parameters of a mixture, and the breaks of RFM, as rows."""

from __future__ import annotations

from collections.abc import Iterator

import pyarrow as pa

from basket.clustering import RFM, GaussianMixture, NaiveBayesMixture
from basket.segments.features import Attribute
from basket.segments.model import SegmentModel

_COLUMNS = pa.schema(
    {"segment": pa.int32()}
    | dict.fromkeys(("parameter", "feature", "level", "other_feature"), pa.string())
    | {"value": pa.float64()}
)
Row = tuple[int | None, str, str | None, str | None, str | None, float]


def parameter_rows(model: SegmentModel) -> pa.Table:
    estimator = model.estimator
    rows: list[Row] = []
    if isinstance(estimator, GaussianMixture | NaiveBayesMixture):
        rows += [(n, "weight", None, None, None, w) for n, w in zip(model.numbers, estimator.weights_, strict=True)]
    if isinstance(estimator, GaussianMixture):
        rows += _of_gaussians(model, estimator)
    if isinstance(estimator, NaiveBayesMixture):
        rows += _of_classes(model, estimator)
    if isinstance(estimator, RFM):
        rows += _of_rfm(model, estimator)
    return pa.Table.from_pylist([dict(zip(_COLUMNS.names, row, strict=True)) for row in rows], _COLUMNS)


def _of_gaussians(model: SegmentModel, mixture: GaussianMixture) -> Iterator[Row]:
    names = [a.name if level is None else f"{a.name} = {level}" for a, level in model.encoder.columns()]
    if model.encoder.pca is not None:
        names = [f"component {at + 1}" for at in range(mixture.n_features_in_)]
    correlated = mixture.covariance_ in ("full", "tied")
    for segment, means, covariances in zip(model.numbers, mixture.means_, mixture.covariances_, strict=True):
        for at, name in enumerate(names):
            yield segment, "mean", name, None, None, means[at]
            for other in range(len(names)) if correlated else [at]:
                yield segment, "covariance", name, None, names[other], covariances[at, other]


def _of_classes(model: SegmentModel, mixture: NaiveBayesMixture) -> Iterator[Row]:
    encoder = model.encoder
    assert encoder.bands is not None
    for at, codes, table in zip(encoder.used, mixture.categories_, mixture.probabilities_, strict=True):
        attribute = encoder.attributes[at]
        for code, probabilities in zip(codes, table.T, strict=True):
            level = _level(attribute, encoder.bands[at], int(code))
            for segment, probability in zip(model.numbers, probabilities, strict=True):
                yield segment, "probability", attribute.name, level, None, probability


def _level(attribute: Attribute, edges: list[float], code: int) -> str:
    if attribute.kind != "numeric":
        return attribute.levels[code]
    lower = [f"above {edges[code - 1]:g}"] if code else []
    return ", ".join(lower + [f"up to {edge:g}" for edge in edges[code : code + 1]])


def _of_rfm(model: SegmentModel, rfm: RFM) -> Iterator[Row]:
    """A break's level is the score of the values just up to it."""
    for role, (at, breaks) in enumerate(zip(model.encoder.unscaled or (), rfm.breaks_, strict=True)):
        for band, value in enumerate(breaks):
            score = band + 1 if role else len(breaks) + 1 - band
            yield None, "break", model.encoder.attributes[at].name, str(score), None, value
