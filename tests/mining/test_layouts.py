"""Head masks and shared slots, on shops with more items than the head has room for."""

from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import pytest

from basket import SearchTooLargeError
from basket.db.duckdb.dialect import DUCKDB
from basket.db.postgres.dialect import POSTGRES
from basket.mining import apriori, pair_plan
from basket.mining.pair_plan import Sharing
from basket.mining.planner import Workload, choose_layout
from tests.mining.oracle import found_itemsets, found_rules, frequent, mine, rules_of, shop, wide_baskets

NEW = {"pairs": "shared", "bitmaps": "masks"}
OLD = {"pairs": "lists", "bitmaps": "global"}


@pytest.fixture(autouse=True)
def few_own_slots(monkeypatch):
    monkeypatch.setattr(pair_plan, "SHARINGS", [Sharing(9, 2)])


def methods(run):
    return [level["counted_by"] for level in run.summary["levels"][1:3]]


@pytest.mark.parametrize("sharing", [*pair_plan.SHARINGS, Sharing(1, 1), Sharing(9, 2), Sharing(7, 3)], ids=str)
def test_only_rare_partners_of_one_root_share_a_slot(sharing):
    slots = [min(item, sharing.offset + item // sharing.width) for item in range(3_000)]
    assert slots[: sharing.own + 1] == list(range(sharing.own + 1))
    assert all(sharing.first_slot(root) + slots[root] < sharing.first_slot(root + 1) for root in range(3_000))


@pytest.mark.parametrize("seed", range(4))
def test_wide_shops(monkeypatch, seed):
    monkeypatch.setattr(pair_plan, "SHARINGS", [Sharing(1 + 20 * seed, 1 + seed)])
    if seed % 2:
        # Sizes at which a small shop takes the paths of a huge one.
        monkeypatch.setattr("basket.mining.bitmaps.ENTRIES_PER_PART", 700)
        monkeypatch.setattr(pair_plan, "GROUPS_PER_BATCH", 2_000)
        monkeypatch.setattr(apriori, "JOINS_PER_BATCH", 20_000)
        monkeypatch.setattr(apriori, "MANY_TRIPLES", 10)
    data, min_count = wide_baskets(seed), 3 + seed // 2
    connection = shop(data)
    run = mine(connection, min_count=min_count, min_confidence=0.6, memory_limit="200MB", threads=1 + seed // 2, **NEW)
    itemsets = frequent(data, min_count)
    assert found_itemsets(connection) == itemsets
    assert found_rules(connection) == rules_of(itemsets, 0.6)
    assert methods(run) == ["shared", "masks"]


def test_a_root_with_several_words_of_rare_partners(tmp_path):
    partners = [f"P{n:03}" for n in range(220)]
    data = [["root", *partners[n : n + 3]] for n in range(218) for _ in range(1 + n % 2)]
    data += [[item] for item in partners] * 330  # so that each is commoner than the root
    connection = shop(data)
    mine(connection, min_count=2, show_sql=(script := tmp_path / "run.sql"), **NEW)
    assert found_itemsets(connection) == frequent(data, 2)
    assert " AS m3" in script.read_text()


def test_shared_slots_beside_long_baskets_on_bitmaps(monkeypatch):
    data = [*wide_baskets(5), *[[f"P{n}" for n in range(start, 200, 17)] for start in (3, 3, 5)]]
    long = [set(items) for items in data if len(set(items)) >= 11]
    batches = [pair_plan.Batch(start, stop, True, Sharing(9, 2)) for start, stop in pairwise([0, 7, 90, 300])]
    plan = pair_plan.PairPlan(11, len(long), sum(map(len, long)), batches, 0)
    monkeypatch.setattr(apriori, "choose_pair_plan", lambda *_: plan)
    connection = shop(data)
    mine(connection, min_count=5, max_length=2)
    assert found_itemsets(connection) == frequent(data, 5, 2)


@pytest.mark.parametrize(
    "asked",
    [
        {"min_count": 3, "by": "store"},
        {"min_count": 3, "rhs": ["P0", "P150"]},
        {"min_count": 3, "lhs": ["P1*"], "exclude": ["P0"]},
        {"min_count": 5, "hierarchy": "shelves", "max_length": 4},
        {"top_k": 400},
        {},
    ],
    ids=str,
)
def test_any_question_has_the_answer_that_lists_and_bitmaps_give(asked):
    connection = shop(wide_baskets(6))
    connection.execute("CREATE TABLE shelves AS SELECT DISTINCT item, 'S' || right(item, 1) AS shelf FROM sales")
    connection.execute("CREATE TABLE stores AS SELECT *, basket_id % 2 AS store FROM sales")
    views = ["mined.itemsets", "mined.group_rules" if "by" in asked else "mined.rules"]
    answers = []
    for layouts in (OLD, NEW):
        mine(connection, "stores", min_confidence=0.3, **asked, **layouts)
        answers.append([connection.sql(f"SELECT * EXCLUDE (run_id) FROM {v} ORDER BY ALL").fetchall() for v in views])
    assert all(answers[0]) and answers[0] == answers[1]


def test_an_explosion_is_foreseen_on_masks():
    connection = shop([*wide_baskets(8), *[[f"P{n}" for n in range(100, 200, 4)]] * 8])
    with pytest.raises(SearchTooLargeError) as refusal:
        mine(connection, min_count=8, max_itemsets=100_000, **NEW)
    assert refusal.value.max_length <= 4  # the 68,405 itemsets of up to five of those items would still fit


def layout_for(dialect, **work):
    """For ten million lines whose few candidates have nearly all their partners in the head."""
    usual = Workload(3_500, 1_700, 40e6, 5e6, 23e6, 7e6, 1e6, 5, 30e3, 200e3, 400e3)
    baskets = SimpleNamespace(count=10**6, entries=10**7)
    return choose_layout(dialect.costs, baskets, replace(usual, **work), 3, 3, None, None).kind


def test_masks_are_chosen_only_where_they_are_few_and_narrow():
    assert layout_for(DUCKDB) == "masks"
    assert layout_for(DUCKDB, masks=3e6, parent_masks=1e8, candidate_masks=1.5e8) != "masks"
    assert layout_for(DUCKDB, longest_tail=1_000) != "masks"
    assert layout_for(POSTGRES) != "masks"


@pytest.mark.parametrize(("min_count", "is_shared"), [(3, False), (3_000, True)])
def test_slots_are_shared_only_where_few_of_them_fill(monkeypatch, min_count, is_shared):
    monkeypatch.setattr(pair_plan, "SHARINGS", [Sharing(256, 3), Sharing(256, 7)])
    bands = [pair_plan.Band(40 * (n + 1), 40, 50_000, 5_000 * (n + 1)) for n in range(200)]
    baskets = SimpleNamespace(entries=10_000_000, lengths={20: 500_000})
    plan = pair_plan.plan_pairs(DUCKDB.costs, baskets, bands, min_count, 2**34, None)
    assert (plan.method == "shared") == is_shared
