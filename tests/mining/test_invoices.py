"""Plain invoices are taken as they are, and the others netted. Together they must equal a ledger kept line by line."""

import random
from collections import defaultdict

import pandas as pd
import pytest

import basket
from basket.mining import baskets

ITEMS = list("abcdefgh")
COLUMNS = ["order_id", "sku", "quantity", "amount", "customer_id", "order_time", "category"]


def untidy_lines(seed):
    """Most invoices are plain. The rest have repeats, returns, coupons, or lines that lack something.

    With an odd seed, one item is sold in two categories.
    """
    draw, rows = random.Random(seed), []
    for order in range(300):
        who, when = f"c{draw.randrange(25)}", pd.Timestamp("2024-01-01") + pd.Timedelta(hours=7 * order)
        is_credit_note = draw.random() < 0.1
        for item in draw.choices(ITEMS, k=draw.randint(1, 4)):
            quantity, amount = draw.randint(1, 3), float(draw.randint(0, 9))
            oddities = [(-1, -amount), (-1, amount), (0, amount), (1, -1.0), (1, None), (None, amount)]
            if is_credit_note or draw.random() < 0.08:
                quantity, amount = oddities[0] if is_credit_note else draw.choice(oddities)
            category = draw.choice("xy") if item == "a" and seed % 2 else "xyz"[ITEMS.index(item) % 3]
            rows.append((order, None if draw.random() < 0.02 else item, quantity, amount, who, when, category))
    return rows


def ledger(rows):
    """Each (order, item, customer) with whether it was bought, its net value, and its categories."""
    entries = defaultdict(list)
    for order, item, quantity, amount, who, _, category in rows:
        if item is not None and quantity is not None:
            entries[order, item, who].append((quantity, -abs(amount) if amount and quantity < 0 else amount, category))
    value = {key: sum(amount or 0 for _, amount, _ in lines) for key, lines in entries.items()}
    for key in sorted(entries):
        if (owed := -value[key]) > 0:
            value[key] = 0
            for earlier in sorted((k for k in entries if k[1:] == key[1:] and k < key), reverse=True):
                taken = min(owed, value[earlier])
                value[earlier], owed = value[earlier] - taken, owed - taken
    return {
        key: (sum(quantity for quantity, _, _ in lines) > 0, value[key], min(category for _, _, category in lines))
        for key, lines in entries.items()
    }


@pytest.fixture(params=[1_000_000, 25], ids=["whole", "in parts"])
def rows(request, monkeypatch):
    monkeypatch.setattr(baskets, "LINES_PER_PART", request.param)
    return untidy_lines(request.param)


def test_counts_and_revenue_of_items_equal_a_ledger(rows):
    counts, revenue = defaultdict(int), defaultdict(float)
    for (_, item, _), (bought, value, _) in ledger(rows).items():
        counts[item] += bought
        revenue[item] += value * bought
    db = basket.connect()
    run = db.mine(pd.DataFrame(rows, columns=COLUMNS), min_count=5, max_length=2)
    found = db.items().set_index("item")
    assert found["count"].to_dict() == counts
    assert found["revenue"].to_dict() == pytest.approx(revenue)
    assert run.summary["money"]["revenue"] == pytest.approx(sum(value for _, value, _ in ledger(rows).values()))


def test_features_of_customers_equal_a_ledger(rows):
    entries, orders, spend, in_x = ledger(rows), defaultdict(set), defaultdict(float), defaultdict(float)
    for (order, item, who), (bought, value, _) in entries.items():
        orders[who] |= {order} if bought else set()
        spend[who] += value
        same = [entry for key, entry in entries.items() if key[1:] == (item, who)]
        in_x[who] += value * (min([c for was, _, c in same if was] or [c for _, _, c in same]) == "x")
    db = basket.connect()
    db.segment(pd.DataFrame(rows, columns=COLUMNS), k=2)
    found = db.sql("SELECT * FROM mined.segment_features").pivot(index="id", columns="feature", values="value")
    assert found["frequency"].to_dict() == {who: len(held) for who, held in orders.items()}
    assert found["spend"].to_dict() == pytest.approx(spend)
    assert (found["share of x"] * found["spend"]).to_dict() == pytest.approx(in_x)


def test_a_fee_is_no_item_of_a_customers_baskets(rows):
    orders, products = defaultdict(set), defaultdict(int)
    for (order, item, who), (bought, _, _) in ledger(rows).items():
        orders[who] |= {order} if bought else set()
        products[who] += bought and item != "b"
    db = basket.connect()
    db.segment(pd.DataFrame(rows, columns=COLUMNS), k=2, fee="b")
    found = db.sql("SELECT id, value FROM mined.segment_features WHERE feature = 'basket_size'").set_index("id")
    assert found["value"].to_dict() == pytest.approx({who: products[who] / len(orders[who]) for who in orders})
