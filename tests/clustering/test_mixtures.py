import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp
from scipy.stats import multivariate_normal
from sklearn import mixture
from sklearn.metrics import adjusted_rand_score

from basket.clustering import GaussianMixture, NaiveBayesMixture

KINDS = {"full": "full", "tied": "tied", "diagonal": "diag", "spherical": "spherical"}


@pytest.mark.parametrize("kind", KINDS)
def test_iris_is_fitted_as_well_as_by_sklearn(kind, iris):
    points = iris[0]
    ours = GaussianMixture(3, covariance=kind).fit(points)
    peer = mixture.GaussianMixture(3, covariance_type=KINDS[kind], tol=1e-7, n_init=3, random_state=0).fit(points)
    assert ours.log_likelihood_ >= peer.score(points) * 150 - 0.01
    assert ours.n_parameters_ == peer._n_parameters()
    parts = zip(ours.weights_, ours.means_, ours.covariances_, strict=True)
    logs = np.array([np.log(w) + multivariate_normal(mean, cov).logpdf(points) for w, mean, cov in parts])
    assert ours.log_likelihood_ == pytest.approx(logsumexp(logs, axis=0).sum())
    np.testing.assert_allclose(ours.predict_proba(points), np.exp(logs - logsumexp(logs, axis=0)).T, atol=1e-9)


def test_iris_species_are_found(iris):
    assert adjusted_rand_score(GaussianMixture(3).fit_predict(iris[0]), iris[1]) > 0.9


def test_a_planted_mixture_is_recovered():
    rng = np.random.default_rng(0)
    means, spreads = np.array([[0, 0], [4, 1], [1, 5]]), np.array([0.6, 1.0, 1.4])
    truth = rng.choice(3, 20_000, p=[0.2, 0.3, 0.5])
    model = GaussianMixture(3).fit(means[truth] + rng.normal(size=(20_000, 2)) * spreads[truth, None])
    order = np.argsort(model.weights_)
    np.testing.assert_allclose(model.weights_[order], [0.2, 0.3, 0.5], atol=0.01)
    np.testing.assert_allclose(model.means_[order], means, atol=0.05)
    np.testing.assert_allclose(model.covariances_[order], spreads[:, None, None] ** 2 * np.eye(2), atol=0.08)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("other", [10_000.2, 0])
def test_float32_far_from_the_origin(kind, other):
    centers = np.repeat([[10_000], [other]], 2000, axis=0)
    points = (centers + np.random.default_rng(0).normal(0, 0.01, (4000, 2))).astype(np.float32)
    model = GaussianMixture(2, covariance=kind).fit(points)
    np.testing.assert_allclose(np.diagonal(model.covariances_, axis1=1, axis2=2), 1e-4, rtol=0.1)


@pytest.mark.parametrize("kind", KINDS)
def test_collapse_is_survived_in_any_unit(kind, blobs):
    points = np.vstack([blobs(200, k=2)[0], np.full((100, 2), 40.0)])
    points = np.column_stack([points, points[:, 0] * 2])
    small, large = (GaussianMixture(3, covariance=kind).fit(points * unit) for unit in (1e-6, 1e6))
    assert small.log_likelihood_ - large.log_likelihood_ == pytest.approx(900 * np.log(1e12), abs=0.1)
    np.testing.assert_allclose(small.predict_proba(points * 1e3).sum(axis=1), 1)


def test_running_out_of_rounds_is_not_convergence(blobs):
    assert not GaussianMixture(4, max_iter=2).fit(blobs(500, k=1)[0]).converged_


@pytest.mark.parametrize(
    ("name", "k", "published"),
    [
        ("carcinoma", 2, -317.2568),
        ("carcinoma", 3, -293.705),
        ("carcinoma", 4, -289.2858),
        ("gss82", 2, -2783.268),
        ("gss82", 3, -2754.545),
        ("gss82", 4, -2746.621),
    ],
)
def test_latent_classes_reach_the_published_likelihood(name, k, published, shared_data):
    table = pd.read_csv(shared_data / "clustering" / f"{name}.csv").drop(columns="id")
    model = NaiveBayesMixture(k).fit(table.apply(lambda column: pd.factorize(column)[0]))
    assert model.log_likelihood_ == pytest.approx(published, abs=0.01)


def test_missing_answers_are_left_out_of_the_likelihood():
    rng = np.random.default_rng(0)
    truth = rng.random(4000) < 0.3
    answers = (rng.random((4000, 6)) < np.where(truth, 0.9, 0.2)[:, None]) * 1.0
    answers[rng.random(answers.shape) < 0.3] = np.nan
    model = NaiveBayesMixture(2).fit(answers)
    np.testing.assert_allclose(np.sort(model.weights_), [0.3, 0.7], atol=0.03)
    np.testing.assert_allclose(np.sort(model.probabilities_[0][:, 1]), [0.2, 0.9], atol=0.04)
    joint = np.tile(model.weights_, (4000, 1))
    for column, table in zip(answers.T, model.probabilities_, strict=True):
        known = ~np.isnan(column)
        joint[known] *= table[:, column[known].astype(int)].T
    assert model.log_likelihood_ == pytest.approx(np.log(joint.sum(axis=1)).sum())
    np.testing.assert_allclose(model.predict_proba([[np.nan] * 5 + [7]])[0], model.weights_)
