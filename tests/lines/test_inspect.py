"""`basket inspect`, and what a run says of the columns that it did not use."""

import json
import shlex

import duckdb
import pytest

from basket import InputError
from basket.cli import main
from tests.lines.shops import sold_lines, three_tables
from tests.lines.test_guesses import sales


@pytest.fixture
def warehouse(tmp_path):
    tables = three_tables()
    tables["orders"] = tables["orders"].assign(status=lambda orders: (orders.id % 10).map({0: "Void"}).fillna("Paid"))
    with duckdb.connect(tmp_path / "shop.duckdb") as connection:
        for name, frame in tables.items():
            connection.from_df(frame).create(name)
    return tmp_path / "shop.duckdb"


def inspected(capsys, *arguments):
    assert main(["inspect", *map(str, arguments)]) == 0
    return capsys.readouterr().out


def test_it_shows_the_reading_and_writes_nothing(warehouse, capsys):
    before = warehouse.read_bytes()
    text = " ".join(inspected(capsys, warehouse).split())
    sold = [line for line in sold_lines() if line.order % 10]
    for part in (
        '"product_id" = "products"."id"',
        "unit_price price",
        "name label",
        "department category",
        "list_price unused",
        f'"status" is "Void" on {len(sold_lines()) - len(sold)}: not sold',
        "baskets 216",
        f"net {sum(line.amount for line in sold):,.2f}",
    ):
        assert part in text
    assert warehouse.read_bytes() == before


def test_its_flags_repeat_the_reading(warehouse, capsys):
    flags = shlex.split(inspected(capsys, warehouse).splitlines()[-1])
    first, again = (json.loads(inspected(capsys, warehouse, *given, "--format", "json")) for given in ([], flags))
    assert "--status" in flags
    for found in (first, again):
        del found["reading"]["tables"]  # whose evidence is now the flags
    assert first == again


def test_it_asks_which_table_where_several_hold_lines(shop):
    shop.put(first=sales(), second=sales())
    with pytest.raises(InputError, match='"first", "second" with --table'):
        shop.db.inspect()


def test_a_role_without_a_column_is_named_with_those_that_would_fit(shop, caplog):
    unusual = {
        "Menge": lambda line: line.quantity,
        "Preis": lambda line: line.price + 0.19,
        "Kunde": lambda line: f"K{line.customer}",
        "Datum": lambda line: f"{line.time:%Y-%m-%d}",
    }
    lacking = shop.mine(sales(**unusual)).summary["reading"]["lacking"]
    assert [lacking[role][-1] for role in ("quantity", "money", "customer", "time")] == list(unusual)
    assert 'No column for the customer. Unused, and would fit --customer: "Kunde"' in caplog.text
