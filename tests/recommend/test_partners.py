import random
from collections import Counter
from datetime import timedelta
from itertools import permutations

import pandas as pd
import pytest

from basket.recommend import partners
from tests.sequences.shoppers import START, put


def test_strengths_are_the_documented_ones_and_counts_are_those_of_all_baskets(shop, random_baskets, monkeypatch):
    monkeypatch.setattr(partners, "PARTNERS", 4)
    monkeypatch.setattr(partners, "MOST_PAIRS", 400)
    monkeypatch.setattr(partners, "PAIRS_PER_PART", 150)
    baskets = random_baskets(0, 200)
    put(shop, [(None, START + timedelta(days=day), items) for day, items in enumerate(baskets)])
    shop.mine(exclude="a")
    weighed = [(0.5 ** ((199 - day) / 120) / len(items) ** 0.5, items) for day, items in enumerate(baskets)]
    weights, counts, spent, chosen = Counter(), Counter(), 0, []
    for weight, items in sorted(weighed, key=lambda basket: -basket[0] / len(basket[1])):
        if (spent := spent + len(items) * (len(items) - 1) / 2) <= 400:
            chosen.append(weight)
            for key in (*items, *permutations(items - {"a"}, 2)):
                weights[key] += weight
                counts[key] += 1
    assert 50 < len(chosen) < 150
    added = 2 * sum(chosen) / len(chosen)
    strengths = {
        pair: weights[pair] ** 3 / (weights[pair[0]] + added) ** 2 / (weights[pair[1]] + added)
        for pair in counts
        if len(pair) == 2 and counts[pair] > 1
    }
    best = {p: s for p, s in strengths.items() if sum(q[0] == p[0] and t > s for q, t in strengths.items()) < 4}
    stored = shop.sql("FROM mined.stored_partner_rules")
    assert {(row["lhs"], row["rhs"]): row["strength"] for row in stored} == pytest.approx(best, rel=1e-4)
    for row in stored:
        assert row["count"] == sum({row["lhs"], row["rhs"]} <= items for items in baskets)
        assert row["lhs_count"] == sum(row["lhs"] in items for items in baskets)


def test_categories_and_attributes_change_no_partner(shop, random_baskets, monkeypatch):
    monkeypatch.setattr(partners, "FEWEST_PAIRS", 0)
    monkeypatch.setattr(partners, "PAIRS_PER_ENTRY", 0.5)
    baskets = random_baskets(0, 200)
    put(shop, [(None, START + timedelta(days=day), items) for day, items in enumerate(baskets)])
    items = sorted(set().union(*baskets))
    tree = pd.DataFrame({"item": items, "aisle": [f"aisle {place // 2}" for place in range(len(items))]})
    found = []
    for flags in ({}, {"hierarchy": tree}, {"attribute": "weekday"}):
        run = shop.mine(**flags)
        stored = f"FROM mined.stored_partner_rules WHERE run_id = {run.run_id}"
        found.append(shop.sql(f"SELECT lhs, rhs, count, strength {stored} ORDER BY ALL"))
    assert found[0] and found[0] == found[1] == found[2]


def test_recent_and_small_baskets_weigh_more(shop):
    draw = random.Random(0)
    visits = [(None, START, {"tea", "old"})] * 30 + [(None, START + timedelta(days=300), {"tea", "new"})] * 20
    crowds = [{"jam", "crowded", *(f"x{n}" for n in draw.sample(range(500), 20))} for _ in range(30)]
    put(shop, visits + [(None, START + timedelta(days=300), items) for items in crowds + [{"jam", "alone"}] * 20])
    shop.mine()
    assert [shop.recommend(item)[0]["item"] for item in ("tea", "jam")] == ["new", "alone"]
    rows = shop.recommend("tea")
    assert rows == shop.sql("FROM mined.recommend(['tea'])")
    assert len(shop.baskets(rows[0]["rule_id"])) == 50  # a partner that is also one of the rules
    shop.mine(time="none")
    assert shop.recommend("tea")[0]["item"] == "old"
