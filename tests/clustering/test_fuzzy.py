import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from basket.clustering import FuzzyCMeans


@pytest.mark.parametrize("fuzziness", [1.5, 2, 3])
def test_iris_meets_both_optimality_conditions(fuzziness, iris):
    model = FuzzyCMeans(3, fuzziness=fuzziness).fit(iris[0])
    weights, distances = model.predict_proba(iris[0]), cdist(iris[0], model.cluster_centers_)
    expected = 1 / ((distances[:, :, None] / distances[:, None, :]) ** (2 / (fuzziness - 1))).sum(axis=2)
    np.testing.assert_allclose(weights, expected)
    pulls = weights**fuzziness
    np.testing.assert_allclose(pulls.T @ iris[0] / pulls.sum(axis=0)[:, None], model.cluster_centers_, atol=1e-3)


def test_weights_sum_to_one_on_a_centre_and_near_the_hard_limit(blobs):
    points = blobs(100)[0]
    model = FuzzyCMeans(3, fuzziness=1.001).fit(points)
    np.testing.assert_allclose(model.predict_proba(points).sum(axis=1), 1)
    assert (model.predict_proba(model.cluster_centers_) == np.eye(3)).all()


def test_centres_stay_apart_in_many_columns(blobs):
    points, truth = blobs(1000, 30, k=4, apart=0.7)
    assert adjusted_rand_score(FuzzyCMeans(4, fuzziness=2).fit_predict(points), truth) < 0.7
    assert adjusted_rand_score(FuzzyCMeans(4).fit_predict(points), truth) > 0.9
    assert FuzzyCMeans(3).fit(blobs(300)[0]).fuzziness_ == 2
