"""Fees are found by what their names say, and are never trusted, offered or advised."""

import random
import re
from datetime import datetime, timedelta

import duckdb
import pyarrow as pa
import pytest

import basket
from basket.errors import InputError
from basket.lines.fee_names import CANDIDATE, Claim, claim_of

FEES = (
    "Servicegebühr|Bearbeitungsgebühren|"
    "POSTAGE|DOTCOM POSTAGE|CARRIAGE|Next Day Carriage|PACKING CHARGE|Manual|Discount|Bank Charges|AMAZONFEE|Tip|"
    "CRUK Commission|Adjust bad debt|Shipping & Handling|Standard Shipping (3-5 days)|Delivery to Scotland|P&P|"
    "Carrier bag|Carrier bag charge 10p|Bottle deposit 0.25|Service charge 12.5%|Gratuity|Driver tip|Manual adjustment|"
    "SHIPPING_FEE|Free shipping|Card surcharge|10% off coupon|Gift wrap fee|Versandkosten|Frais de port|Sales tax|"
    "Round-up for charity|Charity donation|Donation|British Heart Foundation donation|Donation to Oxfam|Donate £1|"
    "Round up & donate|Charity round-up|ROUNDUP_FOR_CHARITY|Carbon offset|Voluntary contribution|Spende|Gift Aid|"
    "Hazmat handling|Cold chain handling|Pallet delivery|White glove delivery|Tragetasche"
)
PRODUCTS = (
    "Delivery van toy|Q-tips|Asparagus tips|French carriage lantern|Phone charger|Coffee|Shipping container model|"
    "Postage stamp album|Instruction manual|Jumbo bag red|Toffee|Baby carriage|Service manual|Felt tip|Fence post|"
    "Tips for gardeners|Cola incl. deposit|Mug with free shipping|Shipping bag|Safe deposit box|Tea service|"
    "Bird feeder|Manual coffee grinder|Tip top bread|Charge cable|Post card|Pet carrier|Tri-tip|Mug - free delivery|"
    "Charity Christmas card|Christmas card for charity|Donation box|Mug with £1 donation|Roundup weedkiller 1L|"
    "Charity calendar (50p donation)|Donated books|Carbon offset spatula|Donut"
)


def test_a_name_is_about_its_last_noun():
    assert [name for name in FEES.split("|") if claim_of(name) in (None, Claim.CREDIT, Claim.TIPS)] == []
    assert [name for name in FEES.split("|") if not re.search(CANDIDATE, name.lower())] == []
    assert [name for name in PRODUCTS.split("|") if claim_of(name)] == []


def lines(extra=()):
    """Postage goes with the lamp, and so does the bulb. Each of `extra` is (sku, name, category, type, prices)."""
    draw, rows = random.Random(1), []
    for order in range(900):
        held = [
            (f"g{n}", f"Good {n}", f"aisle {n % 6}", "product", [2 + n])
            for n in draw.sample(range(24), draw.randint(1, 7))
        ]
        if draw.random() < 0.3:
            held += [("lamp", "Lamp", "lights", "product", [20]), ("P1", "Postage", "misc", "product", [4])]
            held += [("bulb", "Bulb", "spares", "product", [3])] * (draw.random() < 0.8)
        held += [item for item in extra if draw.random() < 0.1]
        of_order = {
            "order_id": order,
            "customer_id": draw.randrange(300),
            "order_date": datetime(2024, 1, 1) + timedelta(hours=3 * order),
            "channel": "ab"[order % 2],
        }
        for sku, name, category, kind, prices in held:
            of_line = {"sku": sku, "product_name": name, "category": category, "line_type": kind, "quantity": 1}
            rows.append(of_order | of_line | {"unit_price": float(draw.choice(prices))})
    return pa.Table.from_pylist(rows)


def session(table):
    connection = duckdb.connect()
    connection.from_arrow(table).create("sales")
    return connection, basket.connect(connection)


def test_doubtful_names_need_the_data_to_agree():
    extra = [
        ("asparagus", "Tips", "aisle 1", "product", [3]),
        ("thanks", "Tips", None, "product", [1, 2, 3, 5]),
        ("spray", "Round-up", None, "product", [9]),
        ("change", "Round-up for Oxfam", None, "product", [0.1, 0.35, 0.6, 0.8]),
        ("book", "Dog handling", "aisle 2", "product", [9]),
        ("hazmat", "Hazmat handling", None, "product", [9]),
        ("toy", "Carriage", "aisle 2", "product", [9]),
        ("noted", "adjustment", None, "product", [0]),
        ("moved", "adjustment", None, "product", [-3, 7]),
        ("code", "Coupon SAVE10", None, "product", [-10]),
        ("book", "Coupon book", None, "product", [10]),
        ("typed", "Zone B", None, "shipping", [6]),
        ("filed", "Crate 12", "Deposits", "product", [3]),
        ("reduced", "Old mug", "Discount", "product", [1]),
    ]
    _, db = session(lines(extra))
    found = db.inspect(table="sales", status="none")
    assert set(found.fees) == {"P1", "thanks", "change", "hazmat", "moved", "code", "typed", "filed"}
    assert '"P1" (Postage)' in repr(found)
    assert set(db.inspect(table="sales", status="none", fee=["none", "*bulb"]).fees) == {"bulb"}
    with pytest.raises(InputError, match='--fee: no line has an item "Postge"'):
        db.inspect(table="sales", status="none", fee="Postge")


def verdicts(connection, item, view="rule_measures"):
    query = f"SELECT DISTINCT verdict FROM mined.{view} WHERE list_contains(lhs || rhs, ?)"
    return {verdict for (verdict,) in connection.execute(query, [item]).fetchall()}


def test_a_fee_is_never_trusted_or_offered():
    connection, db = session(lines())
    db.mine(table="sales", substitutes=True, next="30 days", by="channel")
    assert verdicts(connection, "P1") == verdicts(connection, "P1", "group_rules") == {"not a product"}
    assert "top" in verdicts(connection, "lamp")
    for query in (
        "SELECT item FROM mined.recommend(['lamp'], top := 100)",
        "SELECT unnest(lhs) FROM mined.recommend(['P1', 'lamp'])",
        "SELECT item FROM mined.repurchases",
        "SELECT best_partner FROM mined.item_scores",
    ):
        found = {item for (item,) in connection.sql(query).fetchall()}
        assert "lamp" in found or "bulb" in found
        assert "P1" not in found
    assert "P1" not in list(db.recommend(["lamp"], limit=0)["item"])
    assert list(db.judge(lhs="lamp", rhs="Postage")["verdict"]) == ["not a product"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "item"),
    [
        ({"examine": "none"}, "P1"),
        ({"refresh": True}, "P1"),
        ({"level": "category"}, "misc"),
        ({"hierarchy": "tree"}, "category=misc"),
        ({"fee": "Bulb"}, "bulb"),
    ],
)
def test_every_kind_of_run_knows_its_fees(flags, item):
    connection, db = session(lines())
    connection.execute("CREATE TABLE tree AS SELECT DISTINCT sku, category FROM sales")
    db.mine(table="sales", max_length=2, **flags)
    assert verdicts(connection, item) == {"not a product"}
    assert (item,) not in connection.sql("SELECT item FROM mined.recommend([], top := 100)").fetchall()


@pytest.mark.slow
def test_a_reopened_run_keeps_the_choice():
    connection, db = session(lines())
    db.mine(table="sales", fee="none")
    assert "top" in verdicts(connection, "P1")
    assert list(db.judge(lhs="lamp", rhs="P1")["verdict"]) == ["top"]
    with_postage = db.evaluate().summary["products"]
    db.mine(table="sales")
    assert db.evaluate().summary["products"] == with_postage - 1


def test_judge_refuses_a_control_that_belongs_to_the_line():
    _, db = session(lines())
    with pytest.raises(InputError, match='--control "category" differs between the lines'):
        db.judge(table="sales", lhs="lamp", rhs="bulb", control="category")


@pytest.mark.parametrize(
    "flags",
    [{}, pytest.param({"by": "channel", "substitutes": True}, marks=pytest.mark.slow), {"rhs": "bulb"}],
    ids=str,
)
def test_a_fee_adds_nothing_to_the_size_of_a_basket(shop, flags):
    def figures(view):
        names = ("verdict", "adjusted_lift", "controlled_lift", "extra_baskets")
        rows = [row for row in shop.view(view) if "P1" not in row["lhs"] + row["rhs"]]
        return {(row.get("group_name"), *row["lhs"], *row["rhs"], name): row[name] for row in rows for name in names}

    found = []
    for where in ("TRUE", "sku <> 'P1'"):
        run = shop.mine(lines(), where=where, min_count=60, min_confidence=0.5, max_length=2, **flags)
        assert not any(run.summary["left_out"].get(reason) for reason in ("repeated", "returned"))
        found.append(figures("rule_measures") | (figures("group_rules") if "by" in flags else {}))
    assert found[0][None, "lamp", "bulb", "extra_baskets"] > 100
    assert found[0] == pytest.approx(found[1])


def test_given_rules_are_sized_without_fees_even_where_a_basket_has_nothing_else():
    connection, db = session(lines())
    connection.execute("DELETE FROM sales WHERE order_id < 100 AND sku <> 'P1'")
    with_fees, without = (
        db.judge("sales", lhs="lamp", rhs="bulb", where=where).iloc[0] for where in ("TRUE", "sku <> 'P1'")
    )
    for name in ("expected_count", "extra_baskets", "revenue"):
        assert with_fees[name] == pytest.approx(without[name])
