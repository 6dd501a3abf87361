"""What a run says about its segments' reality, and how many it makes."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score


def table(points):
    return pd.DataFrame(points).add_prefix("x").reset_index(names="id")


@pytest.mark.parametrize("kind", ["uniform", "normal", "lognormal"])
def test_noise_is_called_a_continuum(shared_shop, kind):
    summary = shared_shop.fit(table(getattr(np.random.default_rng(0), kind)(size=(1000, 3))), id="id").summary
    assert summary["structure"] == "continuum"
    assert "tiers cut from a continuum" in summary["structure_sentence"]


def test_one_gaussian_is_one_component(shared_shop):
    run = shared_shop.fit(table(np.random.default_rng(0).normal(size=(1000, 3))), id="id", method="gaussian", max_k=3)
    assert [run.summary[key] for key in ("k", "structure", "covariance")] == [1, "continuum", "spherical"]
    assert shared_shop.view("segment_profiles", run)["label"].tolist() == ["everyone"]


def test_fifteen_blobs_are_fifteen_groups_with_a_label_each(shared_shop):
    points = 12 * np.array([(x, y) for x in range(5) for y in range(3)]).repeat(50, axis=0)
    run = shared_shop.fit(table(np.random.default_rng(0).normal(points)), id="id")
    assert (run.summary["k"], run.summary["structure"]) == (15, "groups")
    labels = shared_shop.view("segment_profiles", run)["label"]
    assert labels.is_unique
    assert not labels.str.contains(r"\(\d+\)").any()


def test_a_group_that_is_cut_up_is_named(shared_shop, people):
    run = shared_shop.fit(people(), id="id", features="age,spend", k=4)
    assert run.summary["structure_sentence"].startswith("The customers form 3 distinct groups, but no gap divides")


@pytest.mark.parametrize("method", ["dbscan", "hdbscan"])
def test_rings_are_two_groups_and_scores_are_one_segment(shared_shop, method):
    points, truth = datasets.make_circles(800, noise=0.04, factor=0.5, random_state=0)
    run = shared_shop.fit(table(points).assign(ring=truth), id="id", truth="ring", method=method)
    assert (run.summary["k"], run.summary["structure"]) == (2, "groups")
    assert run.summary["scores"]["adjusted_rand"] > 0.98
    assigned = shared_shop.assign(table(points).assign(id=lambda rows: rows["id"] + 1000), name=run.name)
    members = shared_shop.view("segments", assigned).astype({"id": int}).sort_values("id")["segment"].fillna(0)
    assert adjusted_rand_score(members[:800], members[800:]) == 1

    scores = table(np.random.default_rng(0).integers(1, 6, (1000, 3)))
    assert shared_shop.fit(scores, id="id", method=method).summary["k"] == 1


def test_the_parameters_of_a_gaussian_mixture_give_its_likelihood(shared_shop, people):
    frame = people()
    run = shared_shop.fit(frame, id="id", features="age,spend", method="gaussian", covariance="full", k=3, scale="none")
    density = 0
    for _, own in shared_shop.view("segment_parameters", run).groupby("segment"):
        weight, mean, covariance = (own[own["parameter"] == name] for name in ("weight", "mean", "covariance"))
        covariance = covariance.pivot(index="feature", columns="other_feature", values="value")
        normal = multivariate_normal(mean.sort_values("feature")["value"], covariance)
        density += weight["value"].item() * normal.pdf(frame[["age", "spend"]])
    assert np.log(density).sum() == pytest.approx(run.summary["scores"]["log_likelihood"])


def test_the_parameters_of_latent_classes_are_shares(shared_shop, people):
    frame = people()
    run = shared_shop.fit(frame, id="id", features="region,size,age", method="naive-bayes", k=3)
    rows = shared_shop.view("segment_parameters", run).query("parameter == 'probability'")
    np.testing.assert_allclose(rows.groupby(["segment", "feature"])["value"].sum(), 1)
    youngest = f"up to {frame['age'].quantile(0.2):g}"
    share = rows[(rows["segment"] == 1) & (rows["level"] == youngest)]["value"].item()
    assert share == pytest.approx(60 / (frame["kind"] == 0).sum(), abs=1e-3)


def test_identifiers_are_no_default_features(shared_shop, people, caplog):
    rng = np.random.default_rng(0)
    frame = people(120)[["id", "age", "region"]].assign(
        email=[f"c{n}@example.com" for n in range(120)],
        card=rng.choice(10**9, 120, replace=False) + 4 * 10**9,
        row=rng.permutation(120),
        StoreId=rng.integers(9, size=120),
        paid=rng.choice(90_000, 120, replace=False),
    )
    assert shared_shop.fit(frame, id="id", k=3).summary["features"] == ["age", "region", "paid"]
    assert 'Left out "email", "card", "row", "StoreId"' in caplog.text
    run = shared_shop.fit(frame, id="id", k=3, nominal="StoreId", exclude="paid")
    assert run.summary["features"] == ["age", "region", "StoreId"]
