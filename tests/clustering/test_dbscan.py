import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.metrics import adjusted_rand_score

from basket.clustering import DBSCAN
from basket.errors import InputError


def assert_equals_sklearn(points, eps, neighbors, metric="euclidean"):
    ours = DBSCAN(eps, min_neighbors=neighbors, metric=metric).fit(points)
    given = points != 0 if metric == "jaccard" else points
    peer = cluster.DBSCAN(eps, min_samples=neighbors + 1, metric=metric).fit(given)
    core = peer.core_sample_indices_
    assert ours.core_sample_indices_.tolist() == core.tolist()
    assert adjusted_rand_score(ours.labels_[core], peer.labels_[core]) == 1
    assert ((ours.labels_ == -1) == (peer.labels_ == -1)).all()


@settings(max_examples=40)
@given(st.integers(0, 999), st.sampled_from([0.2, 0.5, 1, 2, 5]), st.integers(0, 30), st.booleans())
def test_cores_and_clusters_equal_sklearns(seed, eps, neighbors, on_grid):
    rng = np.random.default_rng(seed)
    # Tight clumps, so that the nearest few neighbours alone do not connect a cluster.
    points = rng.uniform(0, 25, (50, 2))[rng.integers(50, size=900)] + rng.normal(size=(900, 2)) * rng.random()
    assert_equals_sklearn(points.round() if on_grid else points, eps, neighbors)


@pytest.mark.parametrize(
    ("metric", "columns", "eps"), [("manhattan", 3, 1), ("cosine", 3, 0.001), ("euclidean", 20, 4.5)]
)
def test_other_distances(metric, columns, eps, blobs):
    assert_equals_sklearn(blobs(800, columns)[0], eps, 4, metric)


def test_jaccard():
    assert_equals_sklearn((np.random.default_rng(0).random((500, 12)) < 0.3) * 1.0, 0.26, 3, "jaccard")


def test_a_border_point_joins_its_nearest_core(blobs):
    points = blobs(1500, k=1)[0]
    model = DBSCAN(0.12, min_neighbors=6).fit(points)
    core = model.core_sample_indices_
    distances = cdist(points, points[core])
    expected = np.where(distances.min(axis=1) <= 0.12, model.labels_[core][distances.argmin(axis=1)], -1)
    assert (model.labels_ == expected).all()


def test_rings_are_split(rings):
    assert adjusted_rand_score(DBSCAN(0.3).fit_predict(rings[0]), rings[1]) == 1


def test_the_knee_separates_blobs_from_noise(blobs):
    points, truth = blobs(2000, apart=40)
    points = np.vstack([points, np.random.default_rng(1).uniform(-80, 80, (60, 2))])
    model = DBSCAN().fit(points)
    assert adjusted_rand_score(model.labels_[:2000], truth) > 0.98
    assert (model.labels_[2000:] == -1).mean() > 0.9
    ranks, distances = model.k_distances_.T
    np.testing.assert_allclose(distances, np.sort(np.sort(cdist(points, points))[:, 4])[ranks.astype(int) - 1])


def test_dense_blobs_need_linear_memory(peak_megabytes):
    rng = np.random.default_rng(0)
    truth = np.repeat(np.arange(12), 15_000)
    points = rng.uniform(0, 20_000, (12, 2))[truth] + rng.normal(0, 15, (180_000, 2))
    labels, peak = peak_megabytes(lambda: DBSCAN(40, min_neighbors=9).fit_predict(points))
    assert adjusted_rand_score(labels, truth) == 1
    assert peak < 150


def test_too_few_rows_for_a_knee():
    with pytest.raises(InputError, match="No row can have 4 neighbours"):
        DBSCAN().fit([[0.0], [1.0]])
