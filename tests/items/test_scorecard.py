"""Every figure of the scorecard, against pandas."""

import random

import duckdb
import pandas as pd
import pytest

import basket
from basket.cli import main
from basket.errors import InputError

FLAGS = {"min_count": 30, "min_confidence": 0.2}


def order_lines():
    draw, rows = random.Random(2), []
    for order in range(3_000):
        items = {f"i{draw.randrange(30)}" for _ in range(draw.randint(1, 5))} | {draw.choice(["cola", "Cola"])}
        for first, second, chance in (("i1", "dip", 0.7), ("i1", "salsa", 0.4), ("i2", "dip", 0.5)):
            items |= {second} if first in items and draw.random() < chance else set()
        items |= {f"rare{order}"} if order % 500 == 0 else set()
        customer = None if order % 10 == 0 else f"c{draw.randrange(400)}"
        time = pd.Timestamp("2024-01-01") + pd.Timedelta(hours=order)
        for item in sorted(items):
            price = None if item == "i7" else len(item) + draw.randrange(4) / 4
            rows += [(order, item, item.upper() + "!", 1, price, customer, time)] * draw.choice([1, 1, 1, 2])
    columns = ["order_id", "sku", "description", "quantity", "price", "customer_id", "order_time"]
    return pd.DataFrame(rows, columns=columns)


@pytest.fixture(scope="module")
def scored(tmp_path_factory):
    """The database's file, and a row for each item in a basket with its net value. One purchase is refunded."""
    lines = order_lines()
    refund = lines[(lines.sku == "dip") & lines.customer_id.notna()].iloc[[-1]]
    returned = refund.assign(order_id=9_999, quantity=-1, order_time=pd.Timestamp("2025-01-01"))
    file = tmp_path_factory.mktemp("items") / "shop.duckdb"
    with duckdb.connect(file) as connection:
        connection.from_df(pd.concat([lines, returned])).create("sales")
    basket.connect(file).mine("sales", substitutes=True, **FLAGS)
    lines.loc[refund.index, "price"] = 0
    bought = lines.groupby(["order_id", "sku"], as_index=False).agg(
        value=("price", lambda prices: prices.sum(min_count=1)), customer=("customer_id", "first")
    )
    return file, bought


def assert_column(scores, column, expected):
    found = scores.set_index("item")[column].astype(float)
    assert found.to_dict() == pytest.approx(expected.reindex(found.index).to_dict(), rel=1e-6, nan_ok=True)


def test_shares_and_money(scored):
    file, bought = scored
    db = basket.connect(file)
    scores, by_item = db.items(name="sales"), bought.groupby("sku")
    assert set(scores["item"]) == set(bought.sku)
    assert_column(scores, "count", by_item.size())
    assert_column(scores, "basket_share", by_item.size() / 3_000)
    assert_column(scores, "customers", by_item.customer.nunique())
    assert_column(scores, "customer_share", by_item.customer.nunique() / bought.customer.nunique())
    assert_column(scores, "revenue", by_item.value.sum(min_count=1))
    repeats = db.sql("SELECT item, repeat_rate FROM mined.repurchases WHERE name = 'sales'").set_index("item")
    assert repeats.repeat_rate["cola"] > 0.5
    assert_column(scores, "repeat_rate", repeats.repeat_rate)

    by_order = bought.groupby("order_id").value
    rest = by_order.transform("sum") - bought.value.fillna(0)
    usual = rest.groupby(by_order.transform("size")).transform("mean")
    rest, usual = rest.groupby(bought.sku).mean(), usual.groupby(bought.sku).mean()
    assert_column(scores, "rest_value", rest)
    assert_column(scores, "usual_rest_value", usual)
    assert_column(scores, "rest_ratio", rest / usual)


def test_partners_and_substitutes(scored):
    file, bought = scored
    db = basket.connect(file)
    scores, rules = db.items(name="sales"), db.rules(name="sales")
    median = bought.groupby("sku").value.median()
    links = pd.DataFrame(
        [
            (one, other, rule["extra_baskets"])
            for rule in rules.to_dict("records")
            if len(pair := rule["lhs"] + rule["rhs"]) == 2
            for one, other in (pair, pair[::-1])
        ],
        columns=["item", "partner", "excess"],
    )
    links["revenue"] = links.excess * links.partner.map(median)
    assert_column(scores, "partners", links.groupby("item").size().reindex(median.index, fill_value=0))
    assert_column(scores, "partner_revenue", links.groupby("item").revenue.sum().reindex(median.index, fill_value=0))
    by_item = scores.set_index("item")
    best = links.sort_values("excess").groupby("item").partner.last()
    assert by_item.best_partner.dropna().to_dict() == best.to_dict()
    assert tuple(by_item.loc["i1", ["label", "best_partner", "best_partner_label"]]) == ("I1!", "dip", "DIP!")
    assert scores.partner_revenue.is_monotonic_decreasing
    assert scores["item"][0] == "i1"

    nearest = {}
    for pair in db.substitutes(name="sales").sort_values("shortfall").itertuples():
        nearest |= {pair.item: pair.other_item, pair.other_item: pair.item}
    assert by_item.nearest_substitute.dropna().to_dict() == nearest
    assert nearest["cola"] == "Cola"


def test_rare_items_do_not_lead_an_average(scored):
    scores = basket.connect(scored[0]).items(name="sales", sort="rest_ratio")
    common, rare = scores[:-6], scores[-6:]
    assert set(rare["count"]) == {1}
    assert common.rest_ratio.is_monotonic_decreasing
    assert rare.rest_ratio.max() > common.rest_ratio.min()


def test_the_command_says_which_figures_are_associations(scored, capsys):
    assert main(["items", str(scored[0]), "--name", "sales", "--item", "i1", "--item", "sal*", "--sort", "count"]) == 0
    header, _, first, second, blank, *notes = capsys.readouterr().out.splitlines()
    assert (first.split()[0], second.split()[0], blank) == ("I1!", "SALSA!", "")
    assert "best partner" in header
    assert "associations" in notes[-1]


def test_categories_are_not_counted_as_further_items(scored):
    db = basket.connect(scored[0])
    shelves = pd.DataFrame({"sku": ["dip", "salsa", "i1"], "category": ["dips", "dips", "crisps"]})
    db.mine("sales", name="tree", hierarchy=shelves, attribute="weekday", max_length=2, **FLAGS)
    columns = ["item", "count", "customers", "revenue", "rest_value", "usual_rest_value"]
    tree, plain = (db.items(name=name, sort="count")[columns] for name in ("tree", "sales"))
    pd.testing.assert_frame_equal(tree, plain)


@pytest.mark.parametrize("flags", [{"price": "none", "customer": "none"}, {"examine": "none"}], ids=str)
def test_a_run_without_the_data_does_no_work_and_says_what_it_lacks(scored, flags, tmp_path):
    db = basket.connect(scored[0])
    db.mine("sales", name="bare", show_sql=tmp_path / "ran.sql", **flags, **FLAGS)
    assert "item_scores" not in (tmp_path / "ran.sql").read_text()
    scores = db.items(name="bare")
    assert scores["count"].is_monotonic_decreasing
    assert scores[["customers", "revenue", "partner_revenue"]].isna().all(axis=None)
    assert scores.best_partner.notna().any() == ("examine" not in flags)
    with pytest.raises(InputError, match="--price or --amount"):
        db.items(name="bare", sort="revenue")
