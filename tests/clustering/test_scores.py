import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn import metrics

from basket import clustering as c
from basket.clustering import scores
from basket.errors import InputError


def test_scores_equal_sklearns(blobs):
    points, truth = blobs(400, 3, apart=2)
    points, labels = points.round(), np.where(np.arange(400) % 7, truth, 5)
    labels[0] = 9  # a cluster of one
    assert scores.silhouette(points, labels) == pytest.approx(metrics.silhouette_score(points, labels))
    assert scores.silhouette(points, labels, "manhattan") == pytest.approx(
        metrics.silhouette_score(points, labels, metric="manhattan")
    )
    assert scores.davies_bouldin(points, labels) == pytest.approx(metrics.davies_bouldin_score(points, labels))
    assert scores.adjusted_rand(labels, truth) == pytest.approx(metrics.adjusted_rand_score(labels, truth))
    pairs = [(pdist(points[labels == label], "sqeuclidean").sum(), (labels == label).sum()) for label in set(labels)]
    assert scores.point_scatter(points, labels) == pytest.approx(sum(total for total, _ in pairs))
    assert scores.sum_of_squares(points, labels) == pytest.approx(sum(total / size for total, size in pairs))
    assert scores.purity([0, 0, 0, 1, 1], list("aabbb")) == 0.8


def test_a_sampled_silhouette_is_close_and_noise_is_left_out(blobs):
    points, labels = blobs(3000, apart=5)
    labels[:300] = -1
    exact = metrics.silhouette_score(points[300:], labels[300:])
    assert scores.silhouette(points, labels, max_rows=600) == pytest.approx(exact, abs=0.03)
    for lone in (np.zeros(3000), np.full(3000, -1)):
        assert scores.silhouette(points, lone) is None
        assert scores.davies_bouldin(points, lone) is None


def test_real_clusters_are_stable_and_imposed_ones_are_not(blobs):
    real, formless = blobs(400, 5)[0], blobs(400, 5, k=1)[0]
    assert scores.stability(c.KMeans(3).fit(real), real, 3) == 1
    assert scores.stability(c.KMeans(3).fit(formless), formless, 3) < 0.7


@pytest.mark.parametrize("estimator", [c.KMeans(), c.KMedoids(), c.Hierarchical(), c.GaussianMixture()], ids=repr)
def test_the_planted_k_is_chosen(estimator, blobs):
    points, truth = blobs(500, 6, k=4)
    choice = c.choose_k(estimator, points, range(2, 7))
    assert choice.k == 4
    assert list(choice.scores) == [2, 3, 4, 5, 6]
    assert metrics.adjusted_rand_score(choice.model.labels_, truth) == 1
    assert choice.scores[4]["silhouette"] == pytest.approx(metrics.silhouette_score(points, truth))


def test_the_range_stops_at_the_distinct_rows():
    assert list(c.choose_k(c.KMeans(), [[0], [1], [5], [5]]).scores) == [2, 3]
    with pytest.raises(InputError, match="needs a likelihood"):
        c.choose_k(c.KMeans(), [[0], [1]], criterion="bic")
