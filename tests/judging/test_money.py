import random
import statistics
from collections import defaultdict
from datetime import datetime, timedelta

import pyarrow as pa
import pytest

import basket
from basket.db.connect import open_database
from basket.demo.shop import create_demo_shop
from basket.errors import InputError

COLUMNS = ["order_id", "sku", "quantity", "unit_price", "customer_id", "order_date"]


def lines(*rows):
    day = datetime(2025, 1, 1)
    return pa.Table.from_pylist([dict(zip(COLUMNS, (*r[:5], day + timedelta(r[5])), strict=True)) for r in rows])


def a_to_b(shop):
    return shop.rules("rule_measures")[frozenset("A"), frozenset("B")]


def test_revenue_equals_a_ledger(shop):
    rng, rows = random.Random(1), []
    for order in range(400):
        customer, sign = rng.choice([None, *"pqrstu"]), -1 if rng.random() < 0.25 else 1
        for item in rng.sample("ABCDE", rng.randint(1, 4)):
            rows.append((order, item, sign * rng.randint(1, 5), rng.randint(1, 40) / 4, customer, order))
    values, stacks, unmatched = defaultdict(dict), defaultdict(list), 0
    for order, item, quantity, price, customer, _ in rows:
        if quantity > 0:
            values[order][item] = quantity * price
            stacks[customer, item].append(order)
            continue
        owed = -quantity * price
        for earlier in reversed(stacks[customer, item] if customer else []):
            taken = min(owed, values[earlier][item])
            values[earlier][item] -= taken
            owed -= taken
        unmatched += owed

    run = shop.mine(lines(*rows), min_count=5, min_confidence=0, max_rhs=2)
    assert run.summary["money"]["unmatched"] == pytest.approx(unmatched)
    assert run.summary["money"]["revenue"] == pytest.approx(sum(sum(order.values()) for order in values.values()))
    rules = shop.rules("rule_measures")
    assert len(rules) > 100
    for (lhs, rhs), rule in rules.items():
        holding = [order for order in values.values() if lhs | rhs <= order.keys()]
        assert rule["revenue"] == pytest.approx(sum(order[item] for order in holding for item in lhs | rhs))
        typical = sum(statistics.median(order[item] for order in values.values() if item in order) for item in rhs)
        assert rule["open_revenue"] == pytest.approx((rule["lhs_count"] - rule["count"]) * typical)


def test_a_huge_cancelled_order_counts_for_nothing(shop):
    usual = [(order, item, 1, 2.0, "c", order) for order in range(3) for item in "AB"]
    huge = [(3, "A", 1, 2.0, "d", 3), (3, "B", 80_000, 2.0, "d", 3), (4, "B", -80_000, 2.0, "d", 4)]
    shop.mine(lines(*usual, *huge, (5, "A", 1, 2.0, "c", 5)), min_count=1)
    assert [a_to_b(shop)[name] for name in ("count", "revenue", "open_revenue")] == [4, 14, 2]


def test_refunds_without_a_customer_are_reported(shop, caplog):
    table = lines((1, "A", 1, 1.0, "c", 1), (1, "B", 2, 5.0, "c", 1), (2, "B", -1, 5.0, "c", 2))
    shop.mine(table, min_count=1, customer="none")
    assert a_to_b(shop)["revenue"] == 11
    assert "5.00 match no earlier purchase" in caplog.text


def test_amounts_without_quantity_time_or_value(shop, caplog):
    table = pa.table(
        {
            "order_id": [1, 1, 2, 2, 3],
            "sku": list("ABABA"),
            "amount": [3.0, 4.0, None, 6.0, 1.0],
        }
    )
    shop.mine(table, min_count=1)
    assert [a_to_b(shop)[name] for name in ("revenue", "open_revenue")] == [13, 5]
    assert "1 purchases have no usable price" in caplog.text


def test_ranking_by_money_needs_money(shop):
    shop.mine(lines((1, "A", 1, 1.0, "c", 1), (1, "B", 1, 1.0, "c", 1)), min_count=1, price="none")
    assert a_to_b(shop)["revenue"] is a_to_b(shop)["open_revenue"] is None
    with pytest.raises(InputError, match="--price or --amount"):
        shop.read("rules", sort="revenue")


def test_net_revenue_agrees_with_the_spend_of_segments(shop):

    with open_database(shop.connection, "write") as database:
        table = create_demo_shop(database).sales_table
    known = "customer_id IS NOT NULL AND (quantity < 0 OR order_time > DATE '2025-03-01')"
    refunds = basket.connect(shop.connection).segment(table, where=known, k=2).summary["refunds"]
    money = shop.mine(table, where=known, min_count=200).summary["money"]
    assert 0 < money["unmatched"] == pytest.approx(refunds["unmatched"])
    assert money["refunded"] == pytest.approx(refunds["refunded"])
    ranked = [row["open_revenue"] for row in shop.read("rules", sort="open-revenue")]
    assert len(ranked) > 10
    assert ranked == sorted(ranked, reverse=True)
    full = shop.rules("rule_measures")
    for key, row in shop.rules("top_rules").items():
        assert row["open_revenue"] == pytest.approx(full[key]["open_revenue"])


def test_a_barcode_for_a_quantity_does_not_stop_the_run(shop):
    run = shop.mine(lines((1, "A", 1, 3.0, "c", 1), (1, "B", 5_012_345_678_900, 30.0, "c", 1)), min_count=1)
    assert (a_to_b(shop)["revenue"], run.summary["money"]["without_value"]) == (3, 1)
