import math
import statistics
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from basket.judging import verdicts as judge
from basket.mining import counting
from benchmarks.judging_data import independent, planted, shuffled


def rule(lhs, rhs):
    return frozenset(lhs.split()), frozenset(rhs.split())


@pytest.fixture(scope="module")
def mixed():
    """A pair, a rule that needs two items, and baskets of two very different sizes."""
    small = independent(1, baskets=4_000, items=14)
    large = [one | other for one, other in zip(small[:1_000], independent(2, 2_000, 14), strict=False)]
    return planted(planted(small + large, ["i8"], "i9", 0.6, 1), ["i2", "i3"], "i12", 0.8, 2)


@pytest.fixture(scope="module")
def null_groceries(groceries):
    return shuffled(groceries, 1)


@pytest.mark.parametrize("few_rules", [0, 10**6])
def test_unproven_rules_are_those_that_fail_fishers_test(shop, mixed, monkeypatch, few_rules):
    monkeypatch.setattr(judge, "FEW_RULES", few_rules)
    shop.mine(mixed, min_count=40, min_confidence=0.15, max_rhs=2)
    counts = {frozenset(row["items"]): row["count"] for row in shop.view("itemsets")} | {frozenset(): len(mixed)}
    rules = shop.rules("rule_measures")
    proven = set()
    for lhs, rhs in rules:
        size = len(lhs | rhs)
        tests = math.comb(14, size) * (size + (math.comb(size, 2) if size > 2 else 0)) * 2 ** (size - 1)
        shorter = (frozenset(part) for length in range(len(lhs)) for part in combinations(lhs, length))
        tails = (stats.hypergeom.sf(counts[lhs | rhs] - 1, counts[s], counts[lhs], counts[s | rhs]) for s in shorter)
        if all(p <= 0.05 / tests for p in tails):
            proven.add((lhs, rhs))
    assert 20 < len(proven) < len(rules)
    assert {key for key, row in rules.items() if row["verdict"] != "unproven"} == proven


@pytest.mark.parametrize(("both", "left", "right", "total"), [(180, 600, 500, 2_000), (7, 9, 12, 60), (5, 5, 9, 40)])
def test_fishers_test_is_exact_at_the_edge_of_significance(shop, both, left, right, total):
    held = [{"a", "b"}] * both + [{"a"}] * (left - both) + [{"b"}] * (right - both)
    baskets = held + [{f"rare {number}"} for number in range(total - len(held))]
    corrected = 4 * stats.hypergeom.sf(both - 1, total, left, right)  # two rules share half of the level
    for factor in (0.5, 0.9999, 1.0001, 2):
        shop.mine(baskets, min_count=both, min_confidence=0.1, significance=float(corrected * factor))
        assert (shop.rules("rule_measures")[rule("a", "b")]["verdict"] == "unproven") == (factor < 1)


def test_the_size_controlled_test_bounds_the_exact_one(shop, mixed):
    baskets = [basket for basket in mixed if len(basket) <= 10]
    shop.mine(baskets, min_count=40, min_confidence=0.3, max_length=3, examine="all")
    rows = sorted(shop.view("rule_measures"), key=lambda row: row["size_p_value"])
    rows = [row for row in rows if row["size_p_value"] > 1e-200][:12]
    assert rows[0]["size_p_value"] < 1e-20
    for row in rows:
        lhs, rhs, law = set(row["lhs"]), set(row["rhs"]), np.ones(1)
        for size in range(1, 11):
            like = [basket for basket in baskets if len(basket) == size]
            left, right = sum(lhs <= basket for basket in like), sum(rhs <= basket for basket in like)
            if left and right and size > len(lhs):
                odds = 1 - len(lhs) / size
                law = np.convolve(law, stats.nchypergeom_fisher.pmf(range(left + 1), len(like), left, right, odds))
        assert row["expected_count"] == pytest.approx(law @ np.arange(len(law)), rel=0.01)
        assert row["adjusted_lift"] == pytest.approx(row["count"] / row["expected_count"])
        tests = math.comb(14, len(lhs) + 1) * (len(lhs) + 1) * 2 ** len(lhs)
        exact = law[row["count"] :].sum() * tests
        assert min(1, exact) <= row["size_p_value"] <= exact**0.6 * tests


def test_planted_rules_are_the_short_list(shop, mixed):
    shop.mine(mixed, min_count=40, min_confidence=0.5)
    top = shop.view("top_rules")
    assert [(row["rank"], row["lhs"], row["rhs"]) for row in top] == [(1, ["i8"], ["i9"]), (2, ["i2", "i3"], ["i12"])]
    assert top[0]["evidence"] > top[1]["evidence"] > -math.log10(0.05)
    improvements, plain = shop.rules("rule_improvements"), shop.rules("rules")
    for key, row in shop.rules("top_rules").items():
        assert row["improvement"] == pytest.approx(improvements[key]["improvement"])
        assert plain[key].items() <= row.items()


def test_of_mirror_images_the_more_confident_stays(shop, mixed):
    shop.mine(mixed, min_count=40, min_confidence=0.1)
    rules = shop.rules("rule_measures")
    assert (rules[rule("i8", "i9")]["verdict"], rules[rule("i9", "i8")]["verdict"]) == ("top", "mirror")
    assert Counter(row["verdict"] for row in rules.values()) == shop.run.summary["verdicts"]


def test_the_width_of_bitmaps_and_the_threads_change_nothing(shop, groceries, monkeypatch):
    def verdicts(**flags):
        shop.mine(groceries, min_count=15, min_confidence=0.3, examine="all", **flags)
        return {r["rule_id"]: (r["rank"], round(r["expected_count"], 6)) for r in shop.view("rule_measures")}

    monkeypatch.setattr(counting, "ITEMSETS_PER_WORD", 10**9)
    narrow = verdicts(threads=1)
    monkeypatch.undo()
    assert verdicts(threads=3) == narrow


@pytest.mark.parametrize("seed", range(3))
def test_independent_items_give_no_short_list(shop, seed):
    assert shop.mine(independent(seed, 3_000), min_count=10, min_confidence=0.05).summary["rules"] > 2_000
    assert shop.view("top_rules") == []


def test_basket_size_alone_gives_no_short_list(shop, null_groceries):
    run = shop.mine(null_groceries, min_count=30, min_confidence=0.05, examine="all")
    assert run.summary["verdicts"]["basket size"] > 100
    assert shop.view("top_rules") == []
    pairs = shop.view("rule_measures", "len(lhs) = 1 AND expected_count > 60")
    assert statistics.median(row["lift"] for row in pairs) > 1.3
    assert statistics.median(row["adjusted_lift"] for row in pairs) == pytest.approx(1, abs=0.04)


def test_a_rule_planted_in_shuffled_baskets_is_found(shop, null_groceries):
    shop.mine(planted(null_groceries, ["coffee"], "sugar", 0.3, 1), min_count=30, min_confidence=0.25)
    assert list(shop.rules("top_rules", "len(lhs) = 1")) == [rule("sugar", "coffee")]  # the more confident direction


def test_baskets_of_one_size_are_judged(shop):
    rng = np.random.default_rng(1)
    rows = rng.integers(3, size=(600, 4))
    rows[:300, 1] = rows[:300, 0]
    shop.mine([{f"{'abcd'[column]}{value}" for column, value in enumerate(row)} for row in rows], min_count=20)
    assert {lhs | rhs for lhs, rhs in shop.rules("top_rules")} == {frozenset([f"a{n}", f"b{n}"]) for n in range(3)}
