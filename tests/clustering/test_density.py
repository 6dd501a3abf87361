"""HDBSCAN, and the radius that DBSCAN takes from the same tree."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, squareform
from sklearn import cluster, datasets
from sklearn.metrics import adjusted_rand_score

from basket.clustering import DBSCAN, HDBSCAN, Metric, Scaler
from basket.clustering.spanning_tree import number_merges, shortest_links
from basket.errors import InputError

both = pytest.mark.parametrize("method", [DBSCAN, HDBSCAN])


@settings(max_examples=40)
@given(st.integers(0, 999), st.sampled_from([1, 2, 3, 8]), st.sampled_from([1, 4, 11, 30]), st.booleans())
def test_the_tree_is_single_linkage_of_mutual_reachability(seed, columns, neighbors, on_grid):
    rng = np.random.default_rng(seed)
    # Tight clumps among outliers, so that a nearest point often has a large core distance.
    spreads = np.where(rng.random(400) < 0.1, 3, rng.random())[:, None]
    points = rng.uniform(0, 25, (12, columns))[rng.integers(12, size=400)] + rng.normal(size=(400, columns)) * spreads
    points = points.round(1) if on_grid else points
    distances = cdist(points, points)
    cores = np.sort(distances)[:, neighbors]
    reach = squareform(np.maximum(distances, np.maximum.outer(cores, cores)), checks=False)
    merges = number_merges(shortest_links(points, Metric(), cores), np.ones(400))
    np.testing.assert_allclose(merges[:, 2], hierarchy.linkage(reach, "single")[:, 2], atol=1e-12)


@pytest.mark.parametrize(("columns", "metric"), [(2, "euclidean"), (4, "manhattan"), (20, "euclidean")])
@pytest.mark.parametrize(("size", "neighbors"), [(15, 4), (40, 19)])
def test_hdbscan_equals_sklearns(blobs, columns, metric, size, neighbors):
    points = np.vstack([blobs(900, columns, k=6, apart=7)[0], np.random.default_rng(1).uniform(-20, 20, (90, columns))])
    ours = HDBSCAN(size, min_neighbors=neighbors, metric=metric).fit_predict(points)
    peer = cluster.HDBSCAN(size, min_samples=neighbors + 1, metric=metric, copy=True).fit_predict(points)
    assert ours.max() == peer.max() > 0
    assert adjusted_rand_score(ours, peer) > 0.99


@both
@pytest.mark.parametrize("seed", range(5))
def test_rings_and_moons_come_out_whole_untuned(method, seed):
    circles = datasets.make_circles(600, noise=0.05, factor=0.5, random_state=seed)
    for points, truth in (circles, datasets.make_moons(600, noise=0.05, random_state=seed)):
        labels = method().fit_predict(Scaler().fit_transform(points))
        assert labels.max() == 1
        assert adjusted_rand_score(labels, truth) > 0.97


@both
def test_scores_of_one_to_five_are_not_a_cluster_for_each_row(method):
    rng = np.random.default_rng(0)
    assert set(method().fit_predict(Scaler().fit_transform(rng.integers(1, 6, (3000, 3))))) == {0}
    camps = np.arange(3000) % 2
    answers = rng.integers(1, 3, (3000, 3)) + 3 * camps[:, None]
    assert adjusted_rand_score(method().fit_predict(answers), camps) == 1


def test_a_far_newcomer_is_noise(blobs):
    points = blobs(300, apart=30)[0]
    model = HDBSCAN().fit(points)
    assert model.predict([points[0] + 0.01, [1e4, 1e4]]).tolist() == [model.labels_[0], -1]


def test_hdbscan_needs_linear_memory(blobs, peak_megabytes):
    points, truth = blobs(20_000, apart=40)
    labels, peak = peak_megabytes(lambda: HDBSCAN().fit_predict(points))
    assert adjusted_rand_score(labels, truth) == 1
    assert peak < 30


def test_too_few_rows():
    with pytest.raises(InputError, match="No row can have 4 neighbours"):
        HDBSCAN().fit([[0.0], [1.0]])
    assert HDBSCAN(50).fit_predict(np.arange(20.0)[:, None]).tolist() == [-1] * 20
