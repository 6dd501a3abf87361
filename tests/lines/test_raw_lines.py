"""Order lines as they are: any types, keys, names, returns and gaps."""

import re

import duckdb
import pandas as pd
import pytest

from basket import InputError
from basket.mining import baskets
from tests.mining.oracle import found_itemsets, frequent, mine, shop


def table(columns, rows):
    connection = duckdb.connect()
    connection.execute(f"CREATE TABLE sales ({columns})")
    connection.executemany(f"INSERT INTO sales VALUES ({', '.join('?' * len(rows[0]))})", rows)
    connection.fetchall()
    return connection


def labels(connection):
    return dict(connection.execute("SELECT item, label FROM mined.items").fetchall())


@pytest.mark.parametrize("quantity", ["DOUBLE", "DECIMAL(9, 2)", "TEXT"])
def test_every_line_is_a_purchase_or_left_out_for_a_reason(quantity):
    rows = [(None, "A", 1), (" ", "A", 1), ("", None, 1), ("1", None, 1), ("1", "\t\u00a0", 1), ("1", "N", None)]
    rows += [("1", "half", 0.5), ("1", "back", 2), ("1", "back", -2), ("1", "part", 3), ("1", "part", -1)]
    rows += [("1", "float", 0.1), ("1", "float", 0.2), ("1", "float", -0.3), ("credit", "half", -1)]
    connection = table(f"invoice TEXT, sku TEXT, qty {quantity}", rows)
    run = mine(connection, min_count=1)
    assert found_itemsets(connection) == frequent([["half", "part"]], 1)
    assert run.summary["left_out"] == {"no_basket": 3, "no_item": 2, "no_quantity": 1, "returned": 6, "repeated": 1}
    assert (run.summary["lines"], run.summary["baskets"]) == (len(rows), 1)


def test_odd_names_stay_unchanged():
    names = [
        "a,b",
        "it's",
        'say "x"',
        "{x}",
        "{{ y }}",
        "100%",
        "%s",
        ":x",
        "crème",
        "a\\b",
        "<b>&",
        "--",
        "x\ny",
        "\0",
    ]
    connection = duckdb.connect()
    connection.execute(
        """CREATE SCHEMA "my.shop"; CREATE TABLE "my.shop"."order ""lines" ("select" INT, "a.b c" TEXT)"""
    )
    connection.executemany('INSERT INTO "my.shop"."order ""lines" VALUES (1, ?)', [(name,) for name in names])
    connection.fetchall()
    run = mine(connection, 'my.shop.order "lines', basket="select", item="a.b c", min_count=1, max_length=2, name="o'k")
    assert found_itemsets(connection) == frequent([names], 1, 2)
    assert run.name == "o'k"


@pytest.mark.parametrize(
    ("type_", "values", "codes"),
    [
        ("TEXT", ["007", "7"], ["007", "7"]),
        ("TEXT COLLATE NOCASE", ["a", "A"], ["A", "a"]),
        ("HUGEINT", [str(10**30), "9"], [str(10**30), "9"]),
        ("DOUBLE", [17850.0, 1.5], ["1.5", "17850"]),
        ("DATE", ["2024-01-02", "2023-01-02"], ["2023-01-02", "2024-01-02"]),
        ("UUID", ["0" * 31 + "1", "0" * 31 + "2"], [f"00000000-0000-0000-0000-00000000000{n}" for n in (1, 2)]),
        ("ENUM('z', 'b')", ["z", "b"], ["b", "z"]),
    ],
)
def test_ids_of_any_type_are_exact_text(monkeypatch, type_, values, codes):
    monkeypatch.setattr(baskets, "LINES_PER_PART", 2)
    connection = table(f"order_id {type_}, sku {type_}", [(key, item) for key in values for item in values])
    mine(connection, min_count=1)
    assert found_itemsets(connection) == frequent([codes] * 2, 1)


def test_receipt_numbers_that_restart_in_each_store():
    connection = table(
        "store TEXT, receipt INT, sku TEXT", [("1", 11, "A"), ("11", 1, "B"), ("2", 11, "C"), (None, 1, "D")]
    )
    with pytest.raises(InputError, match='pass --basket "store" --basket "receipt"'):
        mine(connection)
    run = mine(connection, basket=["store", "receipt"], min_count=1)
    assert found_itemsets(connection) == frequent(["A", "B", "C"], 1)
    assert run.summary["left_out"]["no_basket"] == 1


def test_views_queries_frames_and_where_agree():
    data = ["ABC", "AB", "BC", "AC"]
    connection = shop([*data, "XY"])
    connection.execute("CREATE VIEW kept AS FROM sales WHERE basket_id < 4").fetchall()
    frame = connection.execute("FROM kept").df()
    sources = [{"table": "KEPT"}, {"table": None, "query": "FROM kept;"}, {"table": frame}]
    for source in [*sources, {"where": "sales.basket_id < 4 -- no XY"}]:
        run = mine(connection, min_count=1, name="one", **source)
        assert found_itemsets(connection) == frequent(data, 1)
        assert (run.settings["basket"], run.settings["item"]) == (["basket_id"], "item")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"where": "1 = 1)); DELETE FROM sales; SELECT ((1"}, "may only read"),
        ({"table": None, "query": "DELETE FROM sales RETURNING *"}, "may only read"),
        ({"where": "colour = 1"}, "--where cannot be run"),
        ({"where": "item ="}, "--where is not valid SQL"),
        ({"where": "CAST(item AS INTEGER) > 1"}, "Could not convert"),
        ({"table": "sale"}, 'no table "sale". Did you mean "sales"?'),
        ({"basket": "basket"}, 'no column "basket". Did you mean "basket_id"? Pass it with --basket'),
        ({"table": None, "query": "SELECT 1 AS a, 2 AS sku"}, 'Pass one of "a", "sku" with --basket'),
        ({"table": None, "query": "SELECT 1 AS order_id, 2 AS sku, 3 AS ean"}, 'could be the item: "sku", "ean"'),
        ({"table": None, "query": "SELECT 1 AS order_id, 2 AS sku, '1,5' AS qty"}, 'holds "1,5"'),
        ({"table": None, "query": "SELECT 1 AS order_id, 'a' || chr(31) AS sku"}, "U+001F"),
    ],
)
def test_a_bad_source_is_named_and_nothing_changes(flags, message):
    connection = shop(["AB"])
    with pytest.raises(InputError, match=re.escape(message)):
        mine(connection, **flags)
    assert connection.execute("SELECT table_name, estimated_size FROM duckdb_tables()").fetchall() == [("sales", 2)]
    assert connection.execute("SELECT count(*) FROM sales").fetchall() == [(2,)]


def test_labels_are_the_commonest_and_tell_codes_apart():
    rows = [(1, "1", "Mug "), (2, "1", "Mug "), (3, "1", "damaged"), *[(4, "1", None)] * 3]
    rows += [(1, "2", "Jug"), (1, "3", "Jug"), (1, "0", " ")]
    connection = table("order_id INT, sku TEXT, description TEXT", rows)
    mine(connection, min_count=1)
    assert labels(connection) == {"0": "0", "1": "Mug", "2": "Jug [2]", "3": "Jug [3]"}
    found = connection.execute("SELECT lhs_labels, rhs_labels FROM mined.rules WHERE lhs = ['0', '1', '3']").fetchall()
    assert found == [(["0", "Mug", "Jug [3]"], ["Jug [2]"])]


def test_codes_that_differ_in_case_are_named_or_merged():
    connection = shop([["Ab", "x"], ["Ab", "AB "], ["ab", "x"]])
    assert mine(connection, min_count=1).summary["near_twins"] == [["AB ", "Ab", "ab"]]
    run = mine(connection, min_count=1, fold_case=True)
    assert found_itemsets(connection) == {("Ab",): 3, ("x",): 2, ("Ab", "x"): 2}
    assert run.summary["near_twins"] == []


def test_an_item_map_merges_before_returns_are_netted():
    connection = table("order_id INT, sku TEXT, qty INT", [(1, "old", 1), (1, "new", -1), (1, "x", 1), (2, "OLD", 1)])
    connection.execute("CREATE TABLE renamed AS SELECT 'old' AS was, 'new' AS now").fetchall()
    mine(connection, min_count=1, item_map="renamed")
    assert found_itemsets(connection) == {("x",): 1, ("OLD",): 1}
    mine(connection, min_count=1, item_map="renamed", fold_case=True)
    assert found_itemsets(connection) == {("x",): 1, ("new",): 1}


@pytest.mark.parametrize(
    ("pairs", "fault"), [(["AB", "AC"], 'both "B" and "C"'), (["AB", "BC"], '"B", and that to "C"')]
)
def test_an_ambiguous_item_map_is_refused(pairs, fault):
    with pytest.raises(InputError, match=f'maps "A" to {fault}'):
        mine(shop(["AB"]), item_map=pd.DataFrame(map(list, pairs), columns=["was", "now"]))
