"""Every `shop.refresh` compares all stored rows and the summary with those of a full run."""

import pytest

from basket.mining import pair_plan, thresholds
from basket.mining.refresh import base, counts
from tests.mining.oracle import wide_baskets
from tests.mining.refresh.shops import Shop, refresh_and_compare


def new_orders(shop):
    shop.add_orders(8)


def late_lines(shop):
    shop.lines += [shop.line(shop.random.randint(1, shop.orders), shop.random.choice(shop.items)) for _ in range(4)]


def changed_lines(shop):
    shop.set_value(shop.some_line(), "sku", shop.random.choice(shop.items))
    shop.set_value(shop.some_line(), "quantity", shop.random.choice([-5, 0, 4, None]))
    shop.set_value(shop.some_line(), "order_id", shop.random.randint(1, shop.orders))
    shop.set_value(shop.some_line(), "sku", shop.random.choice([None, " "]))
    shop.set_value(shop.some_line(), "order_id", None)


def deleted_lines(shop):
    for _ in range(4):
        del shop.lines[shop.some_line()]


def sliding_window(shop):
    oldest = min(line[0] for line in shop.lines if line[0])
    shop.lines = [line for line in shop.lines if not line[0] or line[0] >= oldest + 5]
    shop.add_orders(5)


def a_craze(shop):
    shop.add_orders(12, [f"new {shop.orders}", *shop.random.sample(shop.items, 3)])


def new_label(shop):
    item = shop.random.choice(shop.items)
    for position, line in enumerate(shop.lines):
        if line[1] == item:
            shop.set_value(position, "description", "Renamed")


CHANGES = [new_orders, late_lines, changed_lines, deleted_lines, sliding_window, a_craze, new_label]
SETTINGS = [
    {"min_count": 12},
    {"min_support": 0.03, "max_rhs": 2, "bitmaps": "projected"},
    {},
    {"min_count": 10, "max_length": 3, "exclude": ("P1",), "quantity": "none"},
    {"min_count": 12, "lhs": ("P0", "P3"), "price": None},
    {"min_count": 25, "hierarchy": "products", "attribute": ("channel",)},
    {"min_count": 12, "basket": ("customer_id", "order_id"), "fold_case": True, "substitutes": True},
]


@pytest.mark.parametrize("seed", range(len(SETTINGS)))
def test_random_nights(tmp_path, seed):
    shop, flags = Shop(tmp_path, seed, orders=700), SETTINGS[seed % len(SETTINGS)]
    shop.sql("CREATE TABLE products AS SELECT 'P' || range AS sku, 'C' || range % 4 AS category FROM range(12)")
    assert shop.refresh(**flags)["path"] == "full"
    changes = shop.random.sample(CHANGES, len(CHANGES))
    for night in (changes[:2], changes[2:4], changes[4:]):
        for change in night:
            change(shop)
        assert shop.refresh(**flags)["path"] == "incremental"


def test_head_masks_and_shared_slots_in_a_wide_shop(tmp_path, monkeypatch):
    monkeypatch.setattr(pair_plan, "SHARINGS", [pair_plan.Sharing(9, 2)])
    shop, flags = Shop(tmp_path, 1, orders=100), {"min_count": 10, "pairs": "shared", "bitmaps": "masks"}
    for items in wide_baskets(7, 500):
        shop.add_orders(1, items)
    assert shop.refresh(**flags)["path"] == "full"
    shop.add_orders(12, ["new", "P0", "P120", "P150", "P199"])
    assert shop.refresh(**flags)["path"] == "incremental"


def itemsets(shop):
    return {tuple(items): count for items, count in shop.sql("SELECT items, count FROM mined.itemsets")}


def test_an_itemset_just_under_the_floor_rises_exactly_to_the_min_count(shop):
    shop.add_orders(26, ["x", "y", "z"])  # the base keeps counts from 27 on
    shop.refresh(min_count=30)
    shop.add_orders(3, ["x", "y", "z"])
    assert shop.refresh(min_count=30)["path"] == "incremental"
    assert ("x",) not in itemsets(shop)
    shop.add_orders(1, ["x", "y", "z"])
    report = shop.refresh(min_count=30)
    assert (report["path"], report["added"], report["removed"], report["recounted"]) == ("incremental", 4, 0, 4)
    assert itemsets(shop)["x", "y", "z"] == 30


def test_new_itemsets_may_be_longer_than_any_in_the_base(shop):
    shop.refresh(min_count=40)
    shop.add_orders(40, list("abcdefg"))
    assert shop.refresh(min_count=40)["path"] == "incremental"
    assert itemsets(shop)[tuple("abcdefg")] == 40


def test_an_item_leaves_and_comes_back(shop):
    shop.add_orders(20, ["x", "P0"])
    shop.refresh(min_count=20)
    all_lines, shop.lines = shop.lines, [line for line in shop.lines if line[1] != "x"]
    assert shop.refresh(min_count=20)["path"] == "incremental"
    shop.lines = all_lines
    report = shop.refresh(min_count=20)
    assert (report["path"], report["added"], report["removed"]) == ("incremental", 0, 0)
    assert itemsets(shop)["P0", "x"] == 20


def test_a_window_given_by_where_slides(shop):
    shop.refresh(min_support=0.03, where="order_id BETWEEN 1 AND 580")
    assert shop.refresh(min_support=0.03, where="order_id BETWEEN 16 AND 595")["path"] == "incremental"


def test_a_proposal_that_rises_during_the_search(shop, monkeypatch):
    for module in (thresholds, counts):
        monkeypatch.setattr(module, "PROPOSED_ITEMSETS", 100)
    shop.refresh()
    shop.add_orders(30, ["x", "y", "z", "P0"])
    report = shop.refresh()
    assert report["path"] == "incremental" and report["recounted"]
    assert min(itemsets(shop).values()) > 10


def test_thresholds_may_change_down_to_the_floor(shop):
    shop.refresh(min_count=20)
    assert shop.refresh(min_count=18, min_confidence=0.6)["path"] == "incremental"
    assert shop.refresh(min_count=17)["path"] == "full"
    assert shop.refresh(min_count=40)["path"] == "incremental"


@pytest.mark.parametrize("few", [0, 10**6])
def test_judging_asks_for_itemsets_that_the_base_did_not_count_by_size(shop, monkeypatch, few):
    monkeypatch.setattr(base, "FEW_SUBSETS", few)
    shop.refresh(min_count=20, min_confidence=0.7)
    assert any(shop.file.parent.glob("*.refresh/*/size_counts.parquet"))
    sliding_window(shop)
    assert shop.refresh(min_count=20, min_confidence=0.2)["path"] == "incremental"


@pytest.mark.slow
def test_counts_by_size_leave_out_the_fees_of_today(shop):
    shop.refresh(min_count=20, fee="P1")
    sliding_window(shop)
    for fee in ("P1", "P2", "none"):
        assert shop.refresh(min_count=20, fee=fee)["path"] == "incremental"


def test_groups(shop):
    shop.refresh(min_count=20, by="channel")
    new_orders(shop)
    assert shop.refresh(min_count=20, by="channel")["path"] == "incremental"
    assert shop.refresh(min_count=20, by="channel")["path"] == "unchanged"


def test_lines_that_swap_baskets_are_noticed(shop):
    shop.add_orders(1, ["P0", "P1"])
    shop.add_orders(1, ["P2", "P3"])
    shop.refresh(min_count=10)
    shop.set_value(-1, "sku", "P1")
    shop.set_value(-3, "sku", "P3")
    assert shop.refresh(min_count=10)["added"] == 2


def test_codes_that_duckdb_hashes_alike_are_told_apart(shop):
    ((first, second, *_),) = shop.sql(
        """
        SELECT unnest([list(code)]) FROM (
            SELECT 'ARTICLE' || chr(65 + (range // 26)::INT) || 'VARIANT' || chr(65 + (range % 26)::INT) AS code
            FROM range(676)
        ) GROUP BY hash(code) ORDER BY count(*) DESC LIMIT 1
        """
    )[0]
    shop.add_orders(1, [first, "P0"])
    shop.refresh(min_count=10)
    shop.set_value(-2, "sku", second)
    assert shop.refresh(min_count=10)["added"] == 1


@pytest.mark.parametrize("key", ["'INVOICE-' || order_id", "order_id::HUGEINT << 70", "order_id / 4", "[order_id]"])
def test_keys_of_any_type(shop, key):
    shop.save()
    query = f"SELECT {key} AS order_id, CAST(sku[2:] AS INTEGER) AS sku FROM sales WHERE sales.order_id < "
    refresh_and_compare(shop.file, query=query + "580", min_count=20)
    assert refresh_and_compare(shop.file, query=query + "590", min_count=20)["added"] == 10
