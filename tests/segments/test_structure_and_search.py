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


def test_many_cuts_are_counted_and_not_listed(shared_shop):
    points = 30 * np.array([(0, 0), (1, 0), (0, 1)]).repeat(500, axis=0)
    summary = shared_shop.fit(table(np.random.default_rng(0).normal(points)), id="id", k=12).summary
    assert summary["structure_sentence"].startswith("The customers form 3 distinct groups. The 12 segments cut these")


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


@pytest.mark.parametrize(
    ("groups", "categories", "numbers", "strays"), [(2, 3, 2, 0), (2, 2, 1, 0), (3, 3, 4, 0), (2, 4, 2, 0.03)]
)
def test_categories_that_agree_make_the_groups(shared_shop, groups, categories, numbers, strays):
    rng = np.random.default_rng(0)
    truth = rng.integers(groups, size=400)
    frame = table(rng.uniform(size=(400, numbers))).assign(truth=truth, sex=rng.choice(["f", "m"], 400))
    for at in range(categories):
        frame[f"c{at}"] = np.array(["gold", "basic", "trial"])[(truth + (rng.random(400) < strays)) % groups]
    run = shared_shop.fit(frame, id="id", truth="truth")
    assert (run.summary["k"], run.summary["structure"]) == (groups, "groups")
    assert run.summary["scores"]["adjusted_rand"] > 0.95
    weights = shared_shop.view("segment_traits", run).groupby("feature")["weight"].max()
    assert weights["sex"] == 1 < weights["c0"]


def test_a_town_does_not_agree_with_its_region_and_given_weights_stand(shared_shop):
    towns = np.random.default_rng(0).integers(12, size=400)
    frame = table(np.random.default_rng(1).normal(size=(400, 2))).assign(town=towns, region=towns % 2, zone=towns % 2)
    for flags in ({"nominal": "town,region", "exclude": "zone"}, {"nominal": "town,region,zone", "weight": "x0=1"}):
        run = shared_shop.fit(frame, id="id", k=2, **flags)
        assert set(shared_shop.view("segment_traits", run)["weight"]) == {1}


def test_gaussians_do_not_multiply_on_counts_and_skewed_numbers(shared_shop):
    rng = np.random.default_rng(0)
    orders = rng.geometric(0.35, 2000)
    frame = table(np.column_stack([orders, orders * rng.lognormal(3, 0.6, 2000), rng.uniform(0, 365, 2000) / orders]))
    usual, by_bic = (shared_shop.fit(frame, id="id", method="gaussian", max_k=8, choose_by=by) for by in (None, "bic"))
    assert usual.summary["k"] <= 4 < by_bic.summary["k"]


def test_gaussians_are_many_where_the_groups_are(shared_shop):
    points = 10 * np.array([(x, y) for x in range(4) for y in range(3)]).repeat(40, axis=0)
    run = shared_shop.fit(table(np.random.default_rng(0).normal(points)), id="id", method="gaussian", restarts=2)
    assert run.summary["k"] == 12


def test_the_tree_of_hdbscan_is_stored_and_holds_its_segments(shared_shop):
    rng = np.random.default_rng(0)
    centers = np.array([(0, 0), (9, 0), (40, 0)]).repeat(150, axis=0)
    frame = table(np.vstack([rng.normal(centers), rng.uniform(-40, 80, (30, 2))]))
    run = shared_shop.fit(frame, id="id", method="hdbscan", scale="none")
    members, merges = shared_shop.view("segments", run), shared_shop.view("segment_merges", run).sort_values("node")
    below = {leaf: own["segment"].fillna(0).tolist() for leaf, own in members.groupby("leaf")}
    for merge in merges.astype({"segment": float}).fillna(0).itertuples():
        own = below[merge.node] = below.pop(merge.left_node) + below.pop(merge.right_node)
        assert (merge.size, merge.segment) == (len(own), own[0] if len(set(own)) == 1 else 0)
    assert (run.summary["k"], len(below), merges["height"].is_monotonic_increasing) == (3, 1, True)
    assert 0.5 < run.summary["scores"]["persistence"] < 1

    assigned = shared_shop.view("segments", shared_shop.assign(frame.assign(id=frame["id"] + 1000), name=run.name))
    leaves = assigned.astype({"id": int}).sort_values("id")["leaf"].to_numpy()
    assert list(leaves[:480]) == list(leaves[480:])
