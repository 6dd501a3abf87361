"""How far the search for k goes, and when it keeps an earlier fit."""

import numpy as np
import pytest
from sklearn import mixture
from sklearn.metrics import adjusted_rand_score

from basket import clustering as c


def test_bic_may_choose_one_component(blobs):
    assert c.choose_k(c.GaussianMixture(n_init=1), blobs(400, 3, k=1)[0]).k == 1


@pytest.mark.parametrize("kind", ["full", "tied", "diagonal", "spherical"])
def test_the_covariance_is_chosen_by_bic(kind):
    rng = np.random.default_rng(0)
    shapes = {
        "full": rng.normal(size=(2, 3, 3)),
        "tied": [rng.normal(size=(3, 3))] * 2,
        "diagonal": [np.diag([1, 2, 4]), np.diag([3, 1, 1])],
        "spherical": [np.eye(3), 3 * np.eye(3)],
    }
    points = np.vstack([rng.normal(size=(400, 3)) @ shape + 30 * at for at, shape in enumerate(shapes[kind])])
    model = c.GaussianMixture(2).fit(points)
    peer = mixture.GaussianMixture(2, covariance_type=kind.replace("diagonal", "diag"), random_state=0).fit(points)
    assert (model.covariance, model.covariance_) == (None, kind)
    assert model.bic_ == pytest.approx(peer.bic(points), rel=1e-4)


def test_a_default_range_goes_on_and_a_given_one_does_not(blobs):
    points = blobs(750, 6, k=15)[0]
    assert c.choose_k(c.KMeans(), points).k == 15
    assert c.choose_k(c.KMeans(), points, range(2, 11)).k == 10


@pytest.mark.parametrize(
    "estimator",
    [c.KMeans(), c.KMedoids(), c.FuzzyCMeans(fuzziness=1.2), c.GaussianMixture(covariance="diagonal")],
    ids=repr,
)
def test_earlier_clusters_are_kept_among_equals(estimator):
    # Four corners are halved as well one way as the other.
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])[np.arange(600) % 4]
    points = corners + np.random.default_rng(0).normal(0, 0.1, (600, 2))
    for earlier in corners.T:
        choice = c.choose_k(estimator, points, [2], earlier=earlier)
        assert adjusted_rand_score(choice.model.labels_, earlier) == 1


def test_a_clearly_better_fit_replaces_the_earlier(blobs):
    points, truth = blobs(500, 6, k=4)
    choice = c.choose_k(c.KMeans(), points, range(2, 7), earlier=np.minimum(truth, 2))
    assert adjusted_rand_score(choice.model.labels_, truth) == 1
