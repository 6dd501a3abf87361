from itertools import combinations

import kmedoids
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from basket.clustering import KMedoids, Metric
from basket.errors import InputError


@pytest.mark.parametrize(
    ("ours", "scipy"), [("euclidean", "euclidean"), ("manhattan", "cityblock"), ("cosine", "cosine")]
)
def test_equals_brute_force(ours, scipy, blobs):
    points = blobs(25, 3, apart=2)[0]
    matrix = cdist(points, points, scipy)
    best = min(matrix[list(medoids)].min(axis=0).sum() for medoids in combinations(range(25), 3))
    model = KMedoids(3, metric=ours).fit(points)
    assert model.inertia_ == pytest.approx(best)
    assert (points[model.medoid_indices_] == model.cluster_centers_).all()


@pytest.mark.parametrize("max_rows", [5000, 400])
def test_loss_is_within_a_percent_of_fasterpam(max_rows, blobs):
    points = blobs(1500, 4, k=6, apart=2)[0]
    peer = kmedoids.fasterpam(cdist(points, points), 6, random_state=0, n_cpu=1)
    assert KMedoids(6, max_rows=max_rows).fit(points).inertia_ <= 1.01 * peer.loss


def test_large_data_needs_no_full_matrix(blobs, peak_megabytes):
    points = blobs(50_000)[0]
    model, peak = peak_megabytes(lambda: KMedoids(3, max_rows=1000).fit(points))
    assert model.sampled_
    assert peak < 50


def test_gower_takes_missing_values():
    points = [[0, 1], [0, np.nan], [0, 2], [1, 9], [np.nan, 10], [1, 10]]
    labels = KMedoids(2, metric=Metric("gower", nominal=(0,))).fit_predict(points)
    assert len(set(labels[:3])) == len(set(labels[3:])) == 1
    assert labels[0] != labels[3]


def test_rows_that_the_distance_cannot_tell_apart():
    with pytest.raises(InputError, match="only 2 distinct rows"):
        KMedoids(3, metric="jaccard").fit([[1, 0], [2, 0], [0, 1], [0, 5]])
