import csv
import gzip
import io
from datetime import datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from basket.errors import InputError
from basket.load.header import MOST_COLUMNS
from basket.load.paths import LONGEST_LINE

HEADER = "order_id,item,quantity,price,date\n"
BODY = "007,crème,2,1.5,2024-01-31 09:30\n007,tea,-1,1200.25,2024-01-31 09:30\n8,tea,1,0.5,2024-02-01 10:00\n"
CLEAN = HEADER + BODY
ROWS = [
    ("007", "crème", 2, 1.5, datetime(2024, 1, 31, 9, 30)),
    ("007", "tea", -1, 1200.25, datetime(2024, 1, 31, 9, 30)),
    ("8", "tea", 1, 0.5, datetime(2024, 2, 1, 10)),
]
SAVED_AS = {
    "clean": CLEAN,
    "byte order mark": "\ufeff" + CLEAN,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": 'Sales, 12" range\n\n' + CLEAN,
    "padded title": "Sales,,,,\r\n,,,,\r\n" + CLEAN,
    "comments": "# Exported: 2024-02-02\n# Source: till\n" + CLEAN,
    "group names": "Order,,Values,Money,When\n" + CLEAN,
    "empty rows": "\n" + CLEAN.replace("\n8", "\n\n,,,,\n8") + "\n\n",
    "a row of spaces": CLEAN.replace("\n8", "\n   \n8"),
    "spaces around cells": CLEAN.replace(",", " , "),
    "spaces after quotes": CLEAN.replace("tea", ' "tea"  '),
    "ids guarded from Excel": CLEAN.replace("007", '="007"'),
    "no-break spaces": CLEAN.replace("tea", "\u00a0tea\t"),
    "decomposed accents": CLEAN.replace("è", "e\u0300"),
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "totals row": CLEAN + "Total,,2,1202.25,\n",
    "short totals row": CLEAN + "Grand total,2\n",
    "header again": CLEAN.replace("\n8", "\n" + HEADER + "8"),
    "header in words": "Order ID, ITEM,Quantity ,Price,Date\n" + BODY,
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_as_people_save_it_equals_the_clean_one(shop, way):
    assert shop.read(SAVED_AS[way]) == ROWS


def test_skipped_rows_are_counted(shop):
    summary = shop.load(CLEAN + ",,,,\n" + HEADER + "Total,,2,,\n")
    assert summary.rows_skipped == {"blank": 1, "header": 1, "total": 1}


def test_an_item_called_total_is_kept(shop):
    assert shop.read("item,order_id\nmilk,1\nTotal,2\n") == [("milk", "1"), ("Total", "2")]


@pytest.mark.parametrize("name", ["SALES.CSV", "a [1]/sales*.csv", "day=1/it's.txt", "sales"])
def test_any_file_name(shop, name):
    shop.write(HEADER + "9,decoy,1,1,2024-01-01\n", "a 1/sales.csv")
    assert shop.read(CLEAN, name) == ROWS


def test_gzip(shop):
    assert shop.read(gzip.compress(CLEAN.encode()), "sales.csv.GZ") == ROWS


def test_a_cut_gzip_file_is_refused(shop):
    whole = gzip.compress((HEADER + "".join(f"{n},tea,1,1,2024-01-01\n" for n in range(20_000))).encode())
    with pytest.raises(InputError, match="not a complete gzip file"):
        shop.load(whole[:-200], "sales.csv.gz")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_needs_its_flag(shop, encoding):
    with pytest.raises(InputError, match="--encoding"):
        shop.load(CLEAN.encode(encoding))
    assert shop.read(CLEAN.encode(encoding), encoding=encoding) == ROWS


def test_the_advice_on_encodings_is_for_every_script(shop):
    content = "order_id,item\n1,牛奶\n".encode("gbk")
    with pytest.raises(InputError, match=r"line 2.*was saved in.*cp1251.*gbk"):
        shop.load(content)
    assert shop.read(content, encoding="gbk") == [("1", "牛奶")]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (b"9,tea,1", "has 3 cells, but the header has 5"),
        (b"9,tea, green,1,1,2024-01-01", "has 6 cells"),
        (b'9,"tea,1,1,2024-01-01', "quote"),
        (b"9,th\xe9,1,1,2024-01-01", "--encoding"),
        (b"9,tea,about 2,1,2024-01-01", '"about 2" in column "quantity" is not a number'),
        (b"9,tea,1,inf,2024-01-01", "is not a number"),
        (b"9,tea,1,1,2024-02-30", "is not a date"),
    ],
)
def test_a_broken_row_is_reported_with_its_line(shop, row, message):
    above = ("Title\n" + HEADER + '1,"two\nlines",1,1,2024-01-01\n\n' + BODY * 1000).encode()
    with pytest.raises(InputError, match=f"line 3006.*{message}"):
        shop.load(above + row + b"\n" + BODY.encode())
    assert shop.rows("SHOW TABLES") == []


def test_quotes_can_be_ordinary_characters(shop):
    content = 'order_id\titem\n1\t"Big" box\n'
    with pytest.raises(InputError, match="--no-quotes"):
        shop.load(content)
    assert shop.read(content, no_quotes=True) == [("1", '"Big" box')]


@pytest.mark.parametrize("content", ["1,milk\n1,tea\n", "a,milk\na,tea\n"])
def test_a_file_without_a_header_needs_names(shop, content):
    with pytest.raises(InputError, match="--columns"):
        shop.load(content)
    assert [row[1] for row in shop.read(content, columns="order_id,item")] == ["milk", "tea"]


def test_columns_without_a_name_or_with_the_same(shop):
    assert list(shop.load(",a,,note,Note\n0,x,,p,q\n1,y,,r,s\n").columns) == ["column_1", "a", "note", "Note_2"]


def test_odd_names_stay_as_they_are(shop):
    summary = shop.load('select,"a ""b"".c",part\nx,y,z\n', table='my "t".x')
    assert list(summary.columns) == ["select", 'a "b".c', "part"]
    assert shop.rows('FROM "my ""t"".x"') == [("x", "y", "z")]


def test_a_wide_table(shop):
    rows = [[f"f{n}" for n in range(40)], [str(n) for n in range(40)], [f"{n}.5" for n in range(40)]]
    assert shop.read("\n".join(map(",".join, rows))) == [tuple(range(40)), tuple(n + 0.5 for n in range(40))]


def test_limits(shop):
    with pytest.raises(InputError, match="line 5 is longer than the limit"):
        shop.load(CLEAN + "x" * (LONGEST_LINE + 2))
    with pytest.raises(InputError, match="more columns than the limit"):
        shop.load(",".join(f"c{n}" for n in range(MOST_COLUMNS + 1)))


names = st.text("ab,;\"'{}%:é\r\n\t \\", min_size=1, max_size=8).map(lambda text: f"<{text}>")


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(names, min_size=1, max_size=6), st.sampled_from(",;\t"), st.booleans())
def test_text_comes_back_unchanged(shop, items, delimiter, irregular):
    rows = [(str(n), item) for n, item in enumerate(items)]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("order_id", "item"), *rows])
    assert shop.read(text.getvalue() + "  \n" * irregular) == rows
