"""What holds for every estimator."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_clusterer
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from basket import clustering as c
from basket.errors import InputError

WITH_K = [
    c.KMeans(3),
    c.KMedoids(3),
    c.KMedoids(3, metric="gower", max_rows=100),
    *(c.Hierarchical(3, linkage=name) for name in ("single", "complete", "average", "centroid", "medoid", "ward")),
    c.Hierarchical(3, linkage="average", max_rows=50),
    *(c.GaussianMixture(3, covariance=name) for name in ("full", "tied", "diagonal", "spherical")),
    c.NaiveBayesMixture(3, n_init=4),
    c.FuzzyCMeans(3),
]
ALL = [*WITH_K, c.GaussianMixture(3, n_init=1), c.HDBSCAN(), c.DBSCAN(1.5), c.DBSCAN(metric=c.Metric("minkowski", p=3))]
every = pytest.mark.parametrize("estimator", ALL, ids=repr)


@pytest.fixture
def points(blobs):
    return blobs(300, 3, apart=4)[0].round()  # rounded, so that there are ties and repeats


@every
def test_the_order_of_rows_does_not_matter(estimator, points):
    order = np.random.default_rng(1).permutation(len(points))
    given = points.copy()
    assert (clone(estimator).fit_predict(points)[order] == clone(estimator).fit_predict(points[order])).all()
    assert (points == given).all()


@every
def test_weights_equal_repeated_rows(estimator, points):
    weights = np.random.default_rng(1).integers(1, 4, len(points))
    weighted = clone(estimator).fit_predict(points, sample_weight=weights)
    assert (np.repeat(weighted, weights) == clone(estimator).fit_predict(np.repeat(points, weights, axis=0))).all()


@every
def test_a_stored_model_predicts_the_fitted_labels(estimator, points):
    model = clone(estimator).fit(points)
    loaded = c.from_data(json.loads(json.dumps(c.to_data(model), allow_nan=False)))
    assert (loaded.predict(points) == model.labels_).all()
    assert (loaded.predict(points + 0.3) == model.predict(points + 0.3)).all()
    assert loaded.get_params() == model.get_params()


@every
def test_works_in_a_pipeline(estimator, points):
    pipeline = make_pipeline(StandardScaler(), clone(estimator)).fit(pd.DataFrame(points))
    direct = clone(estimator).fit_predict(StandardScaler().fit_transform(pd.DataFrame(points)))
    assert (pipeline.predict(pd.DataFrame(points)) == direct).all()
    assert is_clusterer(estimator)


def test_transformers_and_grid_search(blobs):
    points, truth = blobs(300, 5)
    pipeline = make_pipeline(c.Scaler("zscore"), c.PCA(3), c.GaussianMixture(n_init=1))
    search = GridSearchCV(pipeline, {"gaussianmixture__n_clusters": [1, 3]}, cv=2).fit(points)
    assert adjusted_rand_score(truth, search.predict(points)) == 1


@pytest.mark.parametrize("estimator", WITH_K, ids=repr)
def test_more_clusters_than_distinct_rows(estimator):
    points = np.random.default_rng(0).normal(size=(9, 2))[np.arange(17) % 9]
    with pytest.raises(InputError, match="only 9 distinct rows"):
        clone(estimator).set_params(n_clusters=10).fit(points)
    if not isinstance(estimator, c.NaiveBayesMixture):
        assert len(set(clone(estimator).set_params(n_clusters=9).fit_predict(points))) == 9
    assert clone(estimator).set_params(n_clusters=1).fit_predict([[1.0, 2.0]]).tolist() == [0]


@every
def test_a_constant_column_changes_nothing(estimator, blobs):
    points = blobs(200, 3, apart=30)[0].round()
    model = clone(estimator).fit(np.column_stack([points, np.full(200, 0.1)]))
    assert "NaN" not in json.dumps(c.to_data(model))
    if not isinstance(estimator, c.NaiveBayesMixture):
        assert adjusted_rand_score(model.labels_, clone(estimator).fit_predict(points)) == 1


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.DataFrame({"age": [1, 2], "spend": [1, np.inf]}), '"spend" holds a value that is infinite'),
        (pd.DataFrame({"age": [1, None], "spend": [1, 2]}), '"age" has missing values'),
        ([["a", "b"]], "table of numbers"),
        ([1, 2, 3], "a row per object"),
        (np.empty((0, 2)), "at least one"),
    ],
)
def test_bad_data_is_refused_by_name(data, message):
    with pytest.raises(InputError, match=message):
        c.KMeans(1).fit(data)


def test_misuse_is_explained(points):
    with pytest.raises(InputError, match="not fitted"):
        c.KMeans().predict(points)
    with pytest.raises(InputError, match="fitted on 3"):
        c.KMeans(2).fit(points).predict(points[:, :2])
    with pytest.raises(InputError, match='Did you mean "n_clusters"'):
        c.KMeans().set_params(clusters=2)
    with pytest.raises(InputError, match="whole number"):
        c.KMeans(2.5).fit(points)
    with pytest.raises(InputError, match="not a model"):
        c.from_data({"estimator": "Path", "params": {}})
