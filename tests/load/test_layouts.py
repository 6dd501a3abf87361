import csv
import gzip

import pytest

from basket.errors import InputError

BASKETS = {"1": ["whole milk", "007"], "2": ["tea"], "3": ["007", "tea"]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.csv", "whole milk,007\ntea\n007,tea\n"),
        ("b.csv", "\ufeffwhole milk; 007;\r\ntea;;\r\n;;\r\n007;tea;\r\n"),
        ("b.txt", "whole milk\t007\n\ntea\n007\ttea"),
        ("b.dat", '"whole milk"  007 \ntea \n007 tea \n'),
        ("b.csv", "# Exported: today\nItem 1,Item 2\nwhole milk,007\ntea,\n007,tea\n"),
        ("b.csv", "order_id,items\n1,whole milk,007\n2,tea\n3,007,tea\n"),
        ("b.csv", 'customer,items,order_id\nann,"whole milk, 007",1\nbob,tea,2\nann,"007, tea",3\n'),
        ("b.jsonl", '["whole milk", "007"]\n["tea"]\n["007", "tea"]\n'),
        (
            "b.json",
            '[{"id": 1, "items": ["whole milk", "007"]}, {"id": 2, "items": ["tea"]},\n'
            '{"id": 3, "items": ["007", "tea"]}]',
        ),
    ],
)
def test_one_basket_a_row(shop, name, content):
    shop.load(content, name, layout="baskets")
    assert shop.baskets() == BASKETS


@pytest.mark.parametrize("name", ["b.csv", "b.txt"])
def test_rows_that_grow_longer_further_down(shop, name):
    shop.load("whole milk\n" * 30_000 + ",".join(map(str, range(500))), name, layout="baskets")
    assert shop.rows("SELECT count(*), count(DISTINCT basket_id) FROM sales") == [(30_500, 30_001)]


def test_a_first_row_that_may_be_a_title_needs_the_flag(shop):
    content = "May report\n\nwhole milk,007\ntea\n007,tea\n"
    with pytest.raises(InputError, match="--skip 1"):
        shop.load(content, layout="baskets")
    shop.load(content, layout="baskets", skip=1)
    assert shop.baskets() == BASKETS


@pytest.mark.parametrize(
    "content",
    [
        "whole milk,007,tea\n1,1,0\n0,0,1\n0,1,1\n",
        "whole milk,007,tea\nTRUE,true,False\nfalse,false,true\nfalse,true,true\n",
        "whole milk,007,tea\n2,1,\n,,12\n,0.5,1\n",
        "whole milk;007;tea\nx;x;\n;;x\n;x;x\n",
        ",whole milk,007,tea\n1,1.0,1.0,0.0\n2,0.0,0.0,1.0\n3,0.0,1.0,1.0\n",
        "May,,,\n\nwhole milk,007,tea,Order No\n0,1,1,3\n1,1,0,1\n0,0,0,4\n0,0,1,2\n",
        "id,customer_id,note,whole milk,007,tea\n1,17850,ok,1,1,0\n2,17850,ok,0,0,1\n3,13047,,0,1,1\nTotal,,,1,2,2\n",
    ],
)
def test_a_matrix_in_any_spelling(shop, content):
    shop.load(content, layout="matrix")
    assert shop.baskets() == BASKETS


def test_an_item_named_like_an_id_stays_an_item(shop):
    shop.load("ticket,tea\n1,0\n0,1\n1,1\n", layout="matrix")
    assert shop.baskets() == {"1": ["ticket"], "2": ["tea"], "3": ["ticket", "tea"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,0\n1,maybe\n", 'line 3: "maybe" in column "b"'),
        ("a,b\n1,0 kg\n1,2 kg\n", "line 2"),
        ("1,0,0,1\n0,1,1,0\n", "needs a header"),
    ],
)
def test_a_broken_matrix(shop, content, message):
    with pytest.raises(InputError, match=message):
        shop.load(content, layout="matrix")


def test_groceries_are_the_same_in_both_layouts(shop, shared_data):
    shop.load_file(shared_data / "groceries/lines.csv", table="lines")
    shop.load_file(shared_data / "groceries/baskets.csv", layout="baskets")
    assert sorted(shop.rows()) == sorted(shop.rows("FROM lines"))
    assert shop.rows("SELECT count(DISTINCT basket_id), count(DISTINCT item) FROM sales") == [(9_835, 169)]


def test_a_fimi_file(shop, shared_data):
    path = shared_data / "fimi/chess.dat.gz"
    shop.load_file(path, layout="baskets")
    lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    assert shop.baskets() == {str(number): line.split() for number, line in enumerate(lines, 1)}


@pytest.mark.parametrize(
    "name",
    ["bakery.csv", "groceries/items.csv", "clustering/iris.csv", "clustering/gss82.csv", "clustering/carcinoma.csv"],
)
def test_public_tables_keep_every_cell(shop, shared_data, name):
    shop.load_file(shared_data / name)
    with (shared_data / name).open(newline="") as file:
        expected = [tuple(cell.strip() for cell in row) for row in csv.reader(file)][1:]
    assert shop.rows("SELECT CAST(COLUMNS(*) AS TEXT) FROM sales") == expected


def test_online_retail(shop, shared_data):
    summary = shop.load_file(shared_data / "online_retail.csv.gz")
    assert summary.rows_loaded == 541_909
    assert shop.rows("SELECT CustomerID, Quantity, UnitPrice, hour(InvoiceDate) FROM sales LIMIT 1") == [
        ("17850", 6, 2.55, 8)
    ]


def test_what_may_be_a_header_or_remarks_among_baskets_is_named(shop, caplog):
    shop.load("Waren\n" + "tea,jam\n" * 60 + "# Source: till\n", layout="baskets")
    assert 'no other has "Waren"' in caplog.text
    assert len(shop.baskets()) == 61
    shop.load("tea,Remarks\n" + "tea,ok\njam,ok\n" * 30, layout="baskets", replace=True)
    assert 'after the first has "ok"' in caplog.text
