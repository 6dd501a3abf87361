"""Distances, scaling, PCA and the search for attributes."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import decomposition, preprocessing
from sklearn.metrics import adjusted_rand_score

from basket import clustering as c


def distances(metric, points):
    metric = metric.fitted(points)
    return metric.pairwise(metric.prepare(points))


@pytest.mark.parametrize(
    ("metric", "name", "options"),
    [
        (c.Metric("manhattan"), "cityblock", {}),
        (c.Metric("minkowski", p=3), "minkowski", {"p": 3}),
        (c.Metric("cosine"), "cosine", {}),
        (c.Metric("jaccard"), "jaccard", {}),
    ],
)
def test_distances_equal_scipys(metric, name, options, blobs):
    points = blobs(40, 8, apart=0)[0].round()
    theirs = points != 0 if name == "jaccard" else points  # older SciPy would compare the numbers themselves
    np.testing.assert_allclose(distances(metric, points), cdist(theirs, theirs, name, **options), atol=1e-12)


def test_gower_by_hand():
    points = np.array([[0, 10, 1], [2, 20, np.nan], [0, 50, 3], [np.nan, np.nan, 2]])
    matrix = distances(c.Metric("gower", nominal=(0,), weights=(1, 2, 1)), points)
    np.testing.assert_allclose(matrix[0], [0, (1 + 2 * 0.25) / 3, (2 + 1) / 4, 0.5])
    assert matrix[1, 3] == 1


@pytest.mark.parametrize(
    ("scale", "peer"),
    [("minmax", preprocessing.minmax_scale), ("zscore", preprocessing.scale), ("robust", preprocessing.robust_scale)],
)
def test_scales_equal_sklearns(scale, peer, blobs):
    points = blobs(100, 3)[0]
    points[3, 1] = np.nan
    np.testing.assert_allclose(c.Scaler(scale).fit_transform(points), peer(points), atol=1e-12)


def test_three_wholesalers_do_not_become_the_segmentation():
    rng = np.random.default_rng(0)
    truth = np.arange(1000) % 2
    spend = rng.lognormal(3 + 2.5 * truth, 0.4)
    spend[:3], spend[3] = 1e6, 0
    assert np.bincount(c.KMeans(2).fit_predict(c.Scaler("zscore").fit_transform(spend[:, None]))).min() == 3
    tamed = c.Scaler().fit_transform(spend[:, None])
    assert adjusted_rand_score(c.KMeans(2).fit_predict(tamed), truth) > 0.95
    np.testing.assert_allclose(c.Scaler().fit_transform(spend[:, None] * 100), tamed)


@pytest.mark.parametrize("scale", c.scaling.SCALES)
def test_constant_and_mostly_zero_columns_stay_finite(scale):
    points = np.column_stack([np.full(20, 0.1), np.r_[np.zeros(18), 5, -400]])
    assert np.isfinite(c.Scaler(scale).fit_transform(points)).all()


def test_pca_equals_sklearns(blobs):
    points = blobs(200, 6, k=4)[0]
    ours, peer = c.PCA(0.9).fit(points), decomposition.PCA(0.9).fit(points)
    np.testing.assert_allclose(ours.transform(points), peer.transform(points), atol=1e-8)
    np.testing.assert_allclose(ours.explained_variance_ratio_, peer.explained_variance_ratio_)


def noise(kind, rng):
    if kind == "mixed":
        shared = rng.normal(size=(600, 1))
        return np.hstack(
            [
                shared + rng.normal(0, 0.4, (600, 8)),
                rng.random((600, 8)),
                rng.exponential(size=(600, 7)),
                rng.integers(2, size=(600, 7)),
            ]
        )
    return rng.normal(size=(600, 30))


@pytest.mark.parametrize(("kind", "k"), [("gaussian", None), ("mixed", 4)])
def test_clusters_in_3_of_30_attributes_are_found(kind, k):
    rng = np.random.default_rng(0)
    points, truth = noise(kind, rng), rng.integers(4, size=600)
    corners = np.array([[0, 0, 0], [1, 1, 0], [1, 0, 1], [0, 1, 1]])
    points[:, [4, 11, 27]] = 4.5 * corners[truth] + rng.normal(size=(600, 3))
    search = c.AttributeSearch(k).fit(points)
    assert np.flatnonzero(search.support_).tolist() == [4, 11, 27]
    assert adjusted_rand_score(c.KMeans(4).fit_predict(search.transform(points)), truth) > 0.97


def test_noise_alone_drops_nothing():
    search = c.AttributeSearch(3).fit(noise("gaussian", np.random.default_rng(0)))
    assert not search.found_
    assert search.support_.all()
