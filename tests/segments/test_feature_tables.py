import json

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist
from sklearn import cluster, metrics

from basket.errors import InputError

MIXED = {"id": "id", "truth": "kind", "ordinal": "size=S,M,L"}
METHODS = [
    {"method": "kmeans", "pca": 2},
    {"method": "kmedoids", "metric": "gower"},
    {"method": "kmedoids", "metric": "minkowski", "power": 3, "scale": "robust"},
    {"method": "hierarchical", "linkage": "medoid", "metric": "manhattan", "nominal_as": "one-hot"},
    {"method": "hierarchical", "metric": "jaccard"},
    {"method": "hierarchical", "metric": "cosine", "scale": "zscore"},
    {"method": "dbscan", "eps": 0.1, "metric": "gower"},
    {"method": "gaussian", "covariance": "diagonal", "k": 3},
    {"method": "naive-bayes", "k": 3},
    {"method": "fuzzy", "scale": "minmax"},
]


@pytest.mark.parametrize("flags", METHODS, ids=str)
def test_each_method_finds_the_kinds_and_places_newcomers(shop, people, flags):
    known, new = people(), people(60, seed=1, first_id=1000)
    known.loc[::50, "age"], known.loc[7::100, "region"] = None, None
    shop.put("people", known)
    run = shop.segment("people", **MIXED, **flags)
    before = shop.members()
    agreement = metrics.adjusted_rand_score(known["kind"], [before[id] or 0 for id in known["id"]])
    assert run.summary["scores"]["adjusted_rand"] == pytest.approx(agreement)
    assert agreement > 0.95
    assert run.summary["missing"] == {"age": 6, "region": 3}

    shop.assign(new.drop(columns="kind"))
    assert shop.members() == before | dict(zip(new["id"], new["kind"] + 1, strict=True))
    totals = shop.frame("SELECT sum(membership) AS total FROM mined.segment_memberships GROUP BY id")
    np.testing.assert_allclose(totals["total"], 1)
    for view in ("segments", "segment_profiles", "segment_traits", "segment_scores"):
        assert shop.rows(f"SELECT count(*) FROM mined.{view} AS r WHERE CAST(r AS TEXT) ILIKE '%: nan%'") == [(0,)]


def test_profiles_are_in_the_original_units(shop, people):
    frame = people()
    shop.put("people", frame)
    shop.segment("people", id="id", features="age,spend,region", amount="spend", k=3)
    frame["segment"] = frame["id"].map(shop.members())
    numbers = np.column_stack([frame["age"], frame["spend"]])
    profiles = shop.frame("FROM mined.segment_profiles ORDER BY segment")
    assert {"region = south", "high spend"} <= set(profiles["label"][0].split(", "))
    for profile in profiles.itertuples():
        own = frame[frame["segment"] == profile.segment]
        points = numbers[own.index]
        assert profile.size == len(own)
        assert profile.revenue_share == pytest.approx(own["spend"].sum() / frame["spend"].sum())
        centroid = {"age": own["age"].mean(), "spend": own["spend"].mean(), "region": own["region"].iloc[0]}
        assert json.loads(profile.centroid) == pytest.approx(centroid)
        assert json.loads(profile.medoid) == own.set_index("id").loc[profile.medoid_id, list(centroid)].to_dict()
        assert profile.radius == pytest.approx(np.sqrt(points.var(axis=0).sum()))
        assert profile.diameter == pytest.approx(np.sqrt(pdist(points, "sqeuclidean").mean()))


def test_iris_against_sklearn(shop, shared_data):
    iris = pd.read_csv(shared_data / "clustering" / "iris.csv")
    points = iris.iloc[:, 1:5].to_numpy()
    run = shop.segment(iris.astype(str), id="id", truth="species", k=3, scale="none", stability=2)
    labels = iris["id"].astype(str).map(shop.members())
    scores = dict(shop.rows("SELECT measure, value FROM mined.segment_scores WHERE k = 3 AND chosen"))
    assert scores == run.summary["scores"]
    assert scores["sum_of_squares"] == pytest.approx(78.8514, abs=1e-3)
    assert scores["purity"] == pytest.approx(134 / 150)
    assert scores["silhouette"] == pytest.approx(metrics.silhouette_score(points, labels))
    assert scores["stability"] > 0.8
    for segment, medoid in shop.rows("SELECT segment, medoid_id FROM mined.segment_profiles"):
        own = points[labels == segment]
        assert cdist(points[[int(medoid) - 1]], own).sum() == pytest.approx(cdist(own, own).sum(axis=1).min())


def test_latent_classes_from_text(shop, shared_data):
    shop.segment(pd.read_csv(shared_data / "clustering" / "gss82.csv"), id="id", method="naive-bayes", max_k=4)
    found = dict(shop.rows("SELECT k, value FROM mined.segment_scores WHERE measure = 'log_likelihood'"))
    assert found.pop(1) < found[2]
    assert found == pytest.approx({2: -2783.268, 3: -2754.545, 4: -2746.621}, abs=0.01)
    assert shop.rows("SELECT DISTINCT k FROM mined.segment_scores WHERE chosen") == [(3,)]
    assert shop.rows("SELECT count(*) FROM mined.segment_memberships") == [(3 * 1202,)]


def cloud(count=200, columns=2):
    points = np.random.default_rng(0).normal(size=(count, columns))
    return points, pd.DataFrame(points).add_prefix("x").reset_index(names="id")


def test_dbscan_stores_roles_noise_and_its_curve(shop):
    points, frame = cloud()
    eps = shop.segment(frame, id="id", method="dbscan", scale="none").summary["eps"]
    peer = cluster.DBSCAN(eps * (1 + 1e-12), min_samples=5).fit(points)
    roles = np.where(peer.labels_ < 0, "noise", "border")
    roles[peer.core_sample_indices_] = "core"
    for _ in range(2):
        found = shop.frame("FROM mined.segments ORDER BY CAST(id AS INTEGER)")
        assert found["role"].tolist() == roles.tolist()
        assert found["segment"].isna().tolist() == (roles == "noise").tolist()
        curve = shop.frame("FROM mined.segment_k_distances ORDER BY rank")["distance"]
        np.testing.assert_allclose(curve, np.sort(np.sort(cdist(points, points))[:, 4]))
        shop.assign(frame)


def test_all_noise_is_a_result(shop, caplog):
    assert shop.segment(cloud()[1], id="id", method="dbscan", eps=1e-9).summary["k"] == 0
    assert shop.rows("SELECT segment, label, size FROM mined.segment_profiles") == [(None, "noise", 200)]
    assert "Every row is noise" in caplog.text


def test_the_merge_tree_is_stored_and_cut_by_height(shop):
    points, frame = cloud()
    tree = hierarchy.linkage(points * [2, 1], "average")
    shop.segment(frame, id="id", method="hierarchical", linkage="average", scale="none", height=2.5, weight="x0=4")
    merges = shop.frame("FROM mined.segment_merges ORDER BY node")
    np.testing.assert_allclose(merges["height"], tree[:, 2])
    assert merges["segment"].isna().tolist() == (tree[:, 2] > 2.5).tolist()
    labels = frame["id"].astype(str).map(shop.members())
    assert metrics.adjusted_rand_score(labels, hierarchy.fcluster(tree, 2.5, "distance")) == 1
    assert shop.rows(
        "SELECT bool_and(s.segment = m.segment) FROM mined.segments s JOIN mined.segment_merges m ON leaf = left_node"
    ) == [(True,)]


@pytest.mark.parametrize(("nominal_as", "mismatch"), [("match", 1), ("one-hot", 2)])
def test_distances_between_levels(shop, nominal_as, mismatch):
    frame = pd.DataFrame({"id": [1, 2, 3], "size": ["S", "M", "M"], "colour": ["red", "red", "blue"]})
    flags = {"ordinal": {"size": ["S", "M", "L", "XL", "XXL"]}, "nominal_as": nominal_as}
    shop.segment(frame, id="id", method="hierarchical", linkage="single", k=1, **flags)
    heights = shop.frame("FROM mined.segment_merges ORDER BY node")["height"]
    np.testing.assert_allclose(heights, [0.25, np.sqrt(mismatch)])


def test_the_three_attributes_with_clusters_are_named(shop, caplog):
    frame = cloud(450, 30)[1]
    frame["kind"] = frame["id"] % 3
    frame[["x2", "x17", "x21"]] += 5 * np.eye(3)[frame["kind"]]
    with caplog.at_level("INFO", "basket"):
        run = shop.segment(frame, id="id", truth="kind", select_features=True)
    assert run.summary["features"] == ["x2", "x17", "x21"]
    assert 'lie in "x2", "x17", "x21"' in caplog.text
    assert run.summary["scores"]["adjusted_rand"] > 0.98


def test_odd_names_constants_and_rows_without_id(shop, people, caplog):
    frame = people().rename(columns={"id": "select", "age": 'a "b", {c} %d :e'}).assign(same=0.1, empty=np.nan)
    frame.loc[0, "select"] = None
    shop.put("my people.2", frame)
    run = shop.segment("my people.2", id="select", features=['a "b", {c} %d :e', "same,empty"], k=3)
    assert run.summary["constant_features"] == ["same", "empty"]
    assert run.summary["left_out"] == {"no_id": 1}
    assert set(shop.members()) == set(frame["select"][1:])
    assert "same for everyone" in caplog.text


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        ({"age": np.inf}, {}, 'Feature "age" is inf for id "0005"'),
        ({"id": "0006"}, {}, 'Id "0006" occurs twice'),
        ({"size": "XL"}, {"ordinal": "size=S,M,L"}, '"XL", which is none of its levels'),
        ({}, {"features": "region", "k": 10}, "only 3 distinct rows"),
        ({}, {"features": "agee"}, 'Did you mean "age"'),
        ({}, {"features": "id"}, "300 different values"),
        ({}, {"weight": "agee=2"}, 'Did you mean "age"'),
        ({}, {"metric": "gower"}, "kmeans works with means, so it cannot use the gower distance"),
        ({}, {"eps": 1}, "Pass --method dbscan"),
        ({}, {"method": "k-means"}, 'Did you mean "kmeans"'),
        ({}, {"method": "dbscan", "eps": float("nan")}, "--eps must be a number above 0"),
        ({}, {"method": "gaussian", "weight": {"age": 2}}, "cannot weigh"),
        ({}, {"k": 0}, "--k 0 is too small"),
        ({}, {"where": "false"}, "no rows with an id"),
        ({}, {"as_of": "31/03/2024"}, "is not a date"),
    ],
)
def test_bad_input_is_refused_by_name_and_nothing_is_published(shop, people, change, flags, message):
    frame = people()
    for column, value in change.items():
        frame.loc[5, column] = value
    with pytest.raises(InputError, match=message):
        shop.segment(frame, id="id", **flags)
    assert shop.rows("FROM information_schema.tables WHERE table_schema = 'mined'") == []
