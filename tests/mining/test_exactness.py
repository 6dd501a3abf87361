"""Every way of counting gives what brute force gives."""

import random
from dataclasses import replace

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from basket.db.duckdb.database import DuckDB
from basket.mining import apriori, baskets, pair_plan
from tests.mining.oracle import found_itemsets, found_rules, frequent, mine, rules_of, shop, store

STRATEGIES = [(pairs, bitmaps) for pairs in ("lists", "bitmaps", "split") for bitmaps in ("global", "projected")]
STRATEGIES += [("shared", "masks")]


def with_costs(monkeypatch, **costs):
    monkeypatch.setattr(DuckDB, "dialect", replace(DuckDB.dialect, costs=replace(DuckDB.dialect.costs, **costs)))


def skewed_baskets(seed, count):
    """With repeats, a few long baskets, and an item that follows another, so that subsets decide some counts."""
    rng = random.Random(seed)
    names = [*"abcdefghijkl", "Z", "é", "10", "9"]
    drawn = [
        rng.choices(names, [1 / (rank + 1) for rank in range(16)], k=rng.choice([1, 2, 3, 5, 8, 8, 16]))
        for _ in range(count)
    ]
    return [[*items, "with c"] if "c" in items else items for items in drawn]


@pytest.fixture(autouse=True, scope="module")
def few_own_slots():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pair_plan, "SHARINGS", [pair_plan.Sharing(2, 1)])
        yield


@pytest.fixture(scope="module")
def connection():
    return duckdb.connect()


@pytest.mark.parametrize(("pairs", "bitmaps"), STRATEGIES)
@settings(max_examples=8)
@given(
    data=st.lists(st.lists(st.sampled_from("abcdeFG"), min_size=1, max_size=9), min_size=3, max_size=25),
    min_count=st.integers(1, 4),
    confidence=st.sampled_from([0, 0.3, 0.5, 0.75, 1]),
    max_rhs=st.integers(1, 4),
    max_length=st.sampled_from([None, None, 1, 2, 3]),
)
def test_small_shops(connection, pairs, bitmaps, data, min_count, confidence, max_rhs, max_length):
    store(connection, data)
    flags = {"min_count": min_count, "min_confidence": confidence, "max_rhs": max_rhs, "max_length": max_length}
    run = mine(connection, pairs=pairs, bitmaps=bitmaps, **flags)
    itemsets = frequent(data, min_count, max_length)
    rules = rules_of(itemsets, confidence, max_rhs)
    assert found_itemsets(connection) == itemsets
    assert found_rules(connection) == rules
    assert (run.summary["itemsets"], run.summary["rules"]) == (len(itemsets), len(rules))


@pytest.mark.parametrize(("pairs", "bitmaps"), STRATEGIES)
@pytest.mark.parametrize("in_pieces", [False, True])
def test_bitmaps_of_many_words(monkeypatch, pairs, bitmaps, in_pieces):
    if in_pieces:
        # Sizes at which a small shop takes the paths of a huge one.
        monkeypatch.setattr(baskets, "LINES_PER_PART", 2_000)
        monkeypatch.setattr("basket.mining.bitmaps.ENTRIES_PER_PART", 1_500)
        monkeypatch.setattr("basket.mining.bitmaps.JOINED_BYTES", 6_000)
        with_costs(monkeypatch, word_choices=(2,), planned_join=(0, 0))
        monkeypatch.setattr(pair_plan, "GROUPS_PER_BATCH", 40)
        monkeypatch.setattr(pair_plan, "ENTRIES_PER_GROUP", 1_000)
        monkeypatch.setattr(apriori, "JOINS_PER_BATCH", 300)
    data = skewed_baskets(1, 1_200)
    connection = shop(data)
    run = mine(connection, min_count=25, min_confidence=0.6, pairs=pairs, bitmaps=bitmaps)
    itemsets = frequent(data, 25)
    assert found_itemsets(connection) == itemsets
    assert found_rules(connection) == rules_of(itemsets, 0.6)
    assert [level["counted_by"] for level in run.summary["levels"][1:3]] == [pairs, bitmaps]


@pytest.mark.parametrize("joins_per_batch", [100, 10**6])
def test_triples_that_are_counted_before_pruning(monkeypatch, tmp_path, joins_per_batch):
    monkeypatch.setattr(apriori, "MANY_TRIPLES", 10)
    monkeypatch.setattr(apriori, "JOINS_PER_BATCH", joins_per_batch)
    monkeypatch.setattr("basket.mining.bitmaps.ENTRIES_PER_PART", 1_500)
    with_costs(monkeypatch, word_choices=(1,))
    data = skewed_baskets(7, 900)
    connection = shop(data)
    mine(connection, min_count=30, min_confidence=0.6, bitmaps="projected", show_sql=(script := tmp_path / "run.sql"))
    itemsets = frequent(data, 30)
    assert found_itemsets(connection) == itemsets
    assert found_rules(connection) == rules_of(itemsets, 0.6)
    assert "_triples AS" in script.read_text()


@pytest.mark.parametrize("long_from", [4, 7, 10])
def test_pairs_at_any_split_of_long_baskets(monkeypatch, long_from):
    data = [*skewed_baskets(2, 300), *[[f"rare {n}" for n in range(10)]] * 6]
    long = [set(items) for items in data if len(set(items)) >= long_from]
    plan = pair_plan.PairPlan(
        long_from, len(long), sum(map(len, long)), [pair_plan.Batch(0, 9, True), pair_plan.Batch(9, 27, False)], 0
    )
    monkeypatch.setattr(apriori, "choose_pair_plan", lambda *_: plan)
    connection = shop(data)
    for min_count in (5, 40):
        mine(connection, min_count=min_count, max_length=2)
        assert found_itemsets(connection) == frequent(data, min_count, 2)


def test_one_giant_basket_is_not_expanded_into_pairs():
    # Its 200 million pairs would not fit the memory limit.
    items = [f"P{n}" for n in range(20_000)]
    connection = shop([items, *(items[n : n + 2] for n in range(0, 20_000, 2))])
    run = mine(connection, min_count=2, memory_limit="200MB", threads=2)
    assert [level["itemsets"] for level in run.summary["levels"]][:2] == [20_000, 10_000]
    assert run.summary["levels"][1]["counted_by"] == "split"
