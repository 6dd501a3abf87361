"""Public data sets against figures that were counted with pyfim."""

import duckdb
import pytest

import basket
from basket.mining.thresholds import PROPOSED_ITEMSETS

FILES = {
    "groceries": ("groceries/lines.csv", {}),
    "groceries as baskets": ("groceries/baskets.csv", {"layout": "baskets"}),
    "bakery": ("bakery.csv", {}),
    "online retail": ("online_retail.csv.gz", {}),
    **{name: (f"fimi/{name}.dat.gz", {"layout": "baskets"}) for name in ("retail", "T10I4D100K", "chess", "mushroom")},
}
# Data, thresholds, then baskets, itemsets, the sum of their counts, and rules.
REFERENCE = [
    ("groceries", {"min_support": 0.001, "min_confidence": 0.5}, (9_835, 13_492, 339_547, 5_668)),
    ("groceries as baskets", {"min_count": 10, "min_confidence": 0.8}, (9_835, 13_492, 339_547, 410)),
    ("groceries", {"min_support": 0.006, "min_confidence": 0.25}, (9_835, 747, 113_090, 463)),
    ("bakery", {"min_count": 10, "min_confidence": 0.3}, (9_531, 537, 38_581, 215)),
    ("online retail", {"min_count": 200, "min_confidence": 0.5}, (20_728, 2_028, 668_986, 920)),
    ("online retail", {"min_count": 100, "min_confidence": 0.5}, (20_728, 18_942, 2_782_343, 22_007)),
    ("retail", {"min_count": 89, "min_confidence": 0.5}, (88_162, 7_589, 1_859_296, 5_731)),
    ("retail", {"min_count": 9, "min_confidence": 0.5}, (88_162, 240_852, 5_779_263, 370_233)),
    ("T10I4D100K", {"min_count": 100, "min_confidence": 0.5}, (100_000, 27_532, 6_659_711, 72_054)),
    ("chess", {"min_count": 1_918, "min_confidence": 0.9}, (3_196, 254_944, 537_258_268, 1_592_866)),
    ("mushroom", {"min_count": 813, "min_confidence": 0.9}, (8_124, 574_431, 578_184_444, 3_859_788)),
]


@pytest.fixture
def loaded(shared_data, data):
    file, flags = FILES[data]
    with duckdb.connect() as connection:
        db = basket.connect(connection)
        db.load(shared_data / file, "sales", **flags)
        yield db


@pytest.mark.parametrize(("data", "thresholds", "expected"), REFERENCE, ids=lambda value: str(value)[:24])
def test_reference_figures(loaded, data, thresholds, expected):
    loaded.mine("sales", **thresholds)
    found = loaded.sql(
        "SELECT max(baskets), count(*), sum(count), (SELECT count(*) FROM mined.rules) FROM mined.itemsets"
    )
    assert tuple(found.iloc[0]) == expected


@pytest.mark.parametrize("data", [name for name in FILES if name != "groceries as baskets"])
def test_a_proposed_support_gives_a_useful_number_of_rules(loaded, data):
    summary = loaded.mine("sales").summary
    assert summary["support_proposed"]
    assert 100 <= summary["rules"] <= 10 * PROPOSED_ITEMSETS
    assert loaded.sql("SELECT min(count) AS least FROM mined.itemsets")["least"][0] >= summary["min_count"] >= 10
    # The thresholds that it reports give the same run.
    again = loaded.mine(
        "sales", **{name: summary[name] for name in ("min_count", "min_confidence")}, examine="none"
    ).summary
    assert (again["itemsets"], again["rules"]) == (summary["itemsets"], summary["rules"])


@pytest.mark.parametrize(("data", "min_count"), [("chess", 100), ("online retail", 25)])
def test_an_explosion_is_foreseen_from_a_sample(loaded, data, min_count):
    with pytest.raises(basket.SearchTooLargeError) as refusal:
        loaded.mine("sales", min_count=min_count)
    assert refusal.value.max_length <= 4
    assert min_count < refusal.value.min_count < 1_918
