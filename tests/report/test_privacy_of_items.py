"""A product's code or label may point to a person, and staff are people however many customers share them."""

import pandas as pd
import pytest

import basket
from basket.lines.subjects import subject_of
from tests.report.people_shop import MARK, QUICK, database, order_lines, person
from tests.report.reading import all_text_of, write_report


def shop(code, label, buyers=(3,), **columns):
    """Some buyers have a further line in each order. Its code and label may name buyer 3."""
    lines = order_lines(20, 200, buyer=lambda buyer, order: buyer, **columns)
    lines["description"] = "big " + lines.sku
    own = lines[lines.buyer.isin(buyers)].drop_duplicates("order_id").assign(sku=code, description=label)
    return pd.concat([lines, own]).sort_values("order_id").drop(columns="buyer")


def report_of(tmp_path, tables, **flags):
    connection = database(**tables)
    basket.connect(connection).mine("sales", **QUICK)
    return all_text_of(write_report(connection, tmp_path, **flags))


@pytest.mark.parametrize(
    ("code", "label", "buyers", "column", "value"),
    [
        (f"DEL-{MARK}7303", "Delivery", [3], "customer_id", lambda n: f"{MARK}{7300 + n}"),
        ("DEL", f"Delivery for {MARK.upper()} 7303", [3, 4], "customer_id", lambda n: f"{MARK}{7300 + n}"),
        (f"{MARK}-7303", "Delivery", [3], "customer_id", lambda n: 7300 + n),
        ("E1", f"Delivery to {person(3)}", [3], "customer_id", lambda n: 7300 + n),
        ("E1", f"Spade for {person(3)}", [5, 6], "Billing Name", person),
        ("E1", f"Spade for {person(3)}", [3], "x7", person),
        ("E1", f"Spade for {MARK}d", [3], "first_name", lambda n: person(n).split()[0]),
        ("E1", f"Carriage, 3 {MARK} Wynd", [3], "location", lambda n: f"{n} {MARK} Wynd"),
    ],
)
def test_a_product_that_points_to_a_person_is_left_out(tmp_path, code, label, buyers, column, value):
    tables = {"sales": shop(code, label, buyers, **{column: lambda buyer, order: value(buyer)})}
    text = report_of(tmp_path, tables)
    assert MARK not in text.lower() and "big tin a" in text
    assert MARK in report_of(tmp_path, tables, show_values=["sku", "description"]).lower()


def test_so_is_a_name_in_the_table_of_products(tmp_path):
    lines = shop("E1", f"Spade for {person(3)}", recipient=lambda buyer, order: person(buyer))
    products = lines[["sku", "description"]].drop_duplicates()
    text = report_of(tmp_path, {"sales": lines.drop(columns="description"), "products": products})
    assert MARK not in text and "big tin a" in text


def test_words_that_meet_by_chance_hide_nothing(tmp_path):
    columns = {
        "customer_id": lambda buyer, order: f"B{buyer}",
        "cashier": lambda buyer, order: ("Rose", "Ginger")[order % 2],
        "city": lambda buyer, order: ("New York", "Leeds")[buyer % 2],
    }
    lines = shop("E1", "New York rose cake with B12", [2, 3], **columns)
    text = report_of(tmp_path, {"sales": lines.assign(maker=lines.description)})
    assert "New York rose cake with B12" in text and "hidden-values" not in text


@pytest.mark.parametrize("name", ["advisor", "SalesAgent", "waiter_initials", "Stylist Name", "driver_on_duty"])
def test_staff_are_people(name):
    assert subject_of(name) == "person"


def test_staff_are_left_out_however_many_customers_share_them(tmp_path):
    lines = order_lines(customer_id=lambda buyer, order: buyer + 1, advisor=lambda buyer, order: person(buyer % 2))
    connection = database(sales=lines.assign(advisor_team="north"))
    basket.connect(connection).mine("sales", attribute=["advisor", "advisor_team"], **QUICK)
    text = all_text_of(write_report(connection, tmp_path))
    assert MARK not in text and "north" in text
