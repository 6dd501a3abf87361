from itertools import combinations

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from basket.clustering import Hierarchical
from basket.errors import InputError


@pytest.mark.parametrize("columns", [2, 8])
@pytest.mark.parametrize("linkage", ["single", "complete", "average", "centroid", "ward"])
def test_heights_and_cuts_equal_scipys(linkage, columns, blobs):
    points = blobs(700, columns, k=20, apart=20)[0]
    points = np.vstack([points, points[:50], points[:10]])
    tree = hierarchy.linkage(points, linkage)
    model = Hierarchical(5, linkage=linkage).fit(points)
    np.testing.assert_allclose(model.merges_[:, 2], tree[60:, 2], rtol=1e-8)
    assert (model.merges_[:, 3] == tree[60:, 3]).all()
    assert len(set(model.labels_)) == 5
    for height in np.quantile(tree[:, 2], [0.5, 0.9, 0.99], method="lower") + 1e-9:
        expected = hierarchy.fcluster(tree, height, "distance")
        assert adjusted_rand_score(model.cut(height=height).labels_, expected) == 1


@pytest.mark.parametrize("linkage", ["single", "complete", "average"])
@pytest.mark.parametrize(("ours", "scipy"), [("manhattan", "cityblock"), ("cosine", "cosine")])
def test_other_distances(linkage, ours, scipy, blobs):
    points = blobs(400, 3)[0]
    heights = Hierarchical(linkage=linkage, metric=ours).fit(points).merges_[:, 2]
    np.testing.assert_allclose(heights, hierarchy.linkage(points, linkage, scipy)[:, 2], atol=1e-10)


def test_single_linkage_on_a_grid_full_of_ties():
    points = np.unique(np.random.default_rng(0).integers(60, size=(1200, 2)), axis=0)
    heights = Hierarchical(linkage="single").fit(points).merges_[:, 2]
    np.testing.assert_allclose(heights, hierarchy.linkage(points, "single")[:, 2])


def test_medoid_linkage_equals_brute_force(blobs):
    model = Hierarchical(linkage="medoid", metric="manhattan").fit(blobs(80, apart=2)[0])
    matrix = cdist(model.leaves_, model.leaves_, "cityblock")
    clusters, heights = {leaf: [leaf] for leaf in range(80)}, []  # by medoid
    while len(clusters) > 1:
        one, other = min(combinations(clusters, 2), key=lambda pair: matrix[pair])
        heights.append(matrix[one, other])
        members = sorted(clusters.pop(one) + clusters.pop(other))
        clusters[members[matrix[np.ix_(members, members)].sum(axis=1).round(9).argmin()]] = members
    np.testing.assert_allclose(model.merges_[:, 2], heights)


def test_single_linkage_splits_rings(rings):
    assert adjusted_rand_score(Hierarchical(2, linkage="single").fit_predict(rings[0]), rings[1]) == 1


def test_single_linkage_needs_linear_memory(blobs, peak_megabytes):
    points, truth = blobs(64_000, k=4, apart=100, seed=1)
    model, peak = peak_megabytes(lambda: Hierarchical(4, linkage="single").fit(points))
    assert not model.summarized_
    assert adjusted_rand_score(model.labels_, truth) == 1
    assert peak < 100  # the triangle of distances is 16 GB


def test_past_the_limit_a_summary_is_clustered(blobs):
    points, truth = blobs(5000, 4)
    model = Hierarchical(3, linkage="complete", max_rows=200).fit(points)
    assert model.summarized_
    assert len(model.leaves_) <= 200
    assert model.merges_[-1, 3] == 5000
    assert adjusted_rand_score(model.labels_, truth) == 1


def test_ward_refuses_other_distances(blobs):
    with pytest.raises(InputError, match="cannot use the cosine distance"):
        Hierarchical(metric="cosine").fit(blobs(10)[0])
