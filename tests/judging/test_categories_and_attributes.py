import random

import pyarrow as pa
import pytest

from benchmarks.judging_data import as_lines, independent, planted


@pytest.fixture(scope="module")
def tree(shop):
    shelves = pa.table({"item": [f"i{n}" for n in range(12)], "shelf": [f"s{n // 3}" for n in range(12)]})
    shop.connection.from_arrow(shelves).create("shelves")
    return "shelves"


def test_an_attribute_takes_no_room_in_a_basket(shop):
    rng, baskets = random.Random(1), independent(1, 20_000, 6)
    channels = [rng.choice(["web", "till"]) for _ in baskets]
    shop.mine(as_lines(baskets, channel=channels), attribute="channel", min_count=1_000, min_confidence=0.1)
    lifts = [row["adjusted_lift"] for row in shop.view("rule_measures", "lhs = ['channel=web'] AND len(rhs) = 1")]
    assert len(lifts) > 4
    assert lifts == pytest.approx([1] * len(lifts), abs=0.04)
    assert shop.view("top_rules") == []


def test_a_rule_of_an_attribute_is_found(shop):
    web, till = planted(independent(1, 1_500, 12), [], "i7", 0.4, 1), independent(2, 1_500, 12)
    table = as_lines(web + till, channel=["web"] * len(web) + ["till"] * len(till))
    shop.mine(table, attribute="channel", rhs="i7", min_count=50)
    assert [(row["lhs"], row["rhs"]) for row in shop.view("top_rules")] == [(["channel=web"], ["i7"])]


def test_categories_of_independent_items_give_no_short_list_or_substitutes(shop, tree):
    run = shop.mine(independent(1, 8_000, 12), hierarchy=tree, min_count=100, min_confidence=0.1, substitutes=True)
    assert shop.view("top_rules") == shop.view("substitutes") == []
    assert run.summary["rules"] > 300


def test_a_category_has_the_revenue_of_its_products(shop, tree):
    baskets = independent(1, 300, 12)
    shop.mine(as_lines(baskets, price=[2.0] * len(baskets)), hierarchy=tree, min_count=30, min_confidence=0)
    shelf = {"i3", "i4", "i5"}
    rule = shop.rules("rule_measures")[frozenset(["i0"]), frozenset(["shelf=s1"])]
    assert rule["revenue"] == sum(2 + 2 * len(b & shelf) for b in baskets if "i0" in b and b & shelf)
    assert rule["open_revenue"] == 2 * (rule["lhs_count"] - rule["count"])


def test_rules_name_the_category_that_explains_them(shop, tree):
    baskets = independent(1, 3_000, 12)
    baskets = [b | {"i9"} if b & {"i3", "i4", "i5"} and n % 2 else b for n, b in enumerate(baskets)]
    shop.mine(baskets, hierarchy=tree, min_count=100, max_length=2)
    shown = {row["rule_id"]: row["explained_by"] for row in shop.read("rules", all=True) if row["explained_by"]}
    assert shown == {row["rule_id"]: row["explained_by"] for row in shop.view("explained_rules")} != {}


@pytest.mark.parametrize("asked", [{"top_k": 10}, {"min_support": 0.05, "rhs": "only north"}])
def test_groups_keep_the_other_settings(shop, tree, asked):
    north, south = planted(independent(1, 600, 12), ["i0"], "only north", 0.9, 1), independent(2, 600, 12)
    table = as_lines(north + south, region=["north"] * len(north) + ["south"] * len(south))
    shop.mine(table, hierarchy=tree, by="region", **asked)
    by_group = {(row["rule_id"], row["count"]) for row in shop.view("group_rules", "group_name = 'north'")}
    shop.mine(table, hierarchy=tree, where="region = 'north'", **asked)
    assert by_group == {(row["rule_id"], row["count"]) for row in shop.view("rules")} != set()
