import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.metrics import adjusted_rand_score

from basket.clustering import KMeans
from basket.clustering.kmeans import lloyd


def test_iris_reaches_the_known_optimum(iris):
    model = KMeans(3).fit(iris[0])
    assert model.inertia_ == pytest.approx(78.8514, abs=1e-3)
    assert adjusted_rand_score(iris[1], model.labels_) == pytest.approx(0.7302, abs=1e-3)


def test_skipping_settled_points_gives_lloyds_result(blobs):
    points = blobs(3000, 4, k=6, apart=1)[0]
    ours = lloyd(points, np.ones(3000), points[:7], 300, 0)
    peer = cluster.KMeans(7, init=points[:7], n_init=1, tol=0).fit(points)
    assert (ours.labels == peer.labels_).all()
    assert ours.inertia == pytest.approx(peer.inertia_)


def test_a_centre_that_loses_its_members_is_moved(blobs):
    points = blobs(100)[0]
    centers = np.array([points[0], points[0], [1e6, 1e6], [-1e6, 0]])
    assert np.bincount(lloyd(points, np.ones(100), centers, 50, 0).labels, minlength=4).all()


def test_a_tiny_far_cluster_survives_sampling(blobs):
    points = np.vstack([blobs(60_000)[0], [[5000, 5000], [5001, 5000]]])
    model = KMeans(4, n_init=2).fit(points)
    assert np.bincount(model.labels_).min() == 2
    assert (model.labels_ == cdist(points, model.cluster_centers_).argmin(axis=1)).all()


def test_fine_structure_far_from_the_origin():
    points = np.array([[0.0], [1e9], [1e9 + 1e-3], [1e9 + 1], [1e9 + 1.001]])
    assert adjusted_rand_score(KMeans(3).fit_predict(points), [0, 1, 1, 2, 2]) == 1


def test_running_out_of_rounds_is_not_convergence(blobs):
    assert not KMeans(8, max_iter=1).fit(blobs(2000, k=1)[0]).converged_
