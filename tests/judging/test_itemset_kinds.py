from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


@settings(max_examples=8)
@given(st.lists(st.sets(st.sampled_from(["a", "ab", "b", "b a", "é"]), min_size=1), min_size=2, max_size=10))
def test_kinds_equal_brute_force(shop, baskets):
    items = set().union(*baskets)
    subsets = (frozenset(part) for size in range(len(items) + 1) for part in combinations(items, size))
    counts = {part: count for part in subsets if (count := sum(part <= basket for basket in baskets)) >= 2}
    shop.mine(baskets, min_count=2, examine="none")
    found = {frozenset(r["items"]): (r["closed"], r["maximal"], r["generator"]) for r in shop.view("itemset_kinds")}
    assert found == {
        part: (
            all(counts[other] < count for other in counts if other > part),
            not any(other > part for other in counts),
            all(counts[other] > count for other in counts if other < part),
        )
        for part, count in counts.items()
        if part
    }


def test_both_pairs_are_maximal(shop):
    shop.mine([{"a", "b"}, {"a", "c"}, {"c"}], min_count=1)
    found = [(row["items"], row["count"]) for row in shop.read("itemsets", only="maximal")]
    assert found == [(["a", "b"], 1), (["a", "c"], 1)]


def test_a_cap_leaves_the_longest_undecided(shop):
    shop.mine([set("abc")] * 2, min_count=1, max_length=2)
    assert {(r["size"], r["closed"], r["maximal"]) for r in shop.view("itemset_kinds")} == {
        (1, False, False),
        (2, None, None),
    }


@pytest.mark.parametrize(("min_count", "closed", "maximal"), [(10, 13_464, 7_794), (60, 747, 532)])
def test_groceries_equal_pyfim(shop, groceries, min_count, closed, maximal):
    shop.mine(groceries, min_count=min_count, min_confidence=0.9)
    kinds = shop.view("itemset_kinds")
    assert (sum(row["closed"] for row in kinds), sum(row["maximal"] for row in kinds)) == (closed, maximal)
