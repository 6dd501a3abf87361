from datetime import datetime

import pytest

from basket.errors import BusyError, InputError
from basket.load import command as workflow

HEADER = "order_id,item,quantity\n"
MONDAY = HEADER + "1,tea,1\n1,tea,1\n2,milk,1\n,bag,1\n"


def test_a_table_is_never_overwritten_unless_told(shop):
    shop.connection.execute("CREATE TABLE Sales AS SELECT 42; CREATE VIEW seen AS SELECT 1")
    with pytest.raises(InputError, match=r"--append.*--replace"):
        shop.load(MONDAY)
    with pytest.raises(InputError, match="is a view"):
        shop.load(MONDAY, table="seen", replace=True)
    with pytest.raises(InputError, match="has no rows"):
        shop.load(HEADER, replace=True)
    assert shop.rows() == [(42,)]
    assert len(shop.read(MONDAY)) == 4


def test_a_table_in_another_schema(shop):
    shop.connection.execute("CREATE SCHEMA raw; CREATE SCHEMA mined; CREATE TABLE mined.basket_version (v TEXT)")
    shop.load(MONDAY, table="raw.sales")
    assert len(shop.rows("FROM raw.sales")) == 4
    with pytest.raises(InputError, match="own tables"):
        shop.load(MONDAY, table="mined.stored_rules", replace=True)


def test_the_same_file_twice(shop):
    shop.load(MONDAY, append=True)
    before = shop.rows()
    summary = shop.load("Quantity;Item;Order ID\n1;bag;\n1,0;milk;2\n1;tea;1\n1;tea;1\n", append=True)
    assert (summary.rows_read, summary.rows_loaded, summary.baskets_skipped) == (4, 0, 2)
    assert summary.rows_skipped == {"repeated": 4}
    assert shop.rows() == before
    assert len(before) == 4


def test_a_changed_basket_is_refused_and_nothing_is_loaded(shop):
    shop.load(MONDAY)
    before, tuesday = shop.rows(), HEADER + "1,tea,1\n3,jam,0.5\n"
    with pytest.raises(InputError, match=r'"1".*--replace-baskets'):
        shop.load(tuesday, "tuesday.csv", append=True)
    assert shop.rows() == before
    assert shop.rows("SELECT DISTINCT typeof(quantity) FROM sales") == [("BIGINT",)]
    summary = shop.load(tuesday, "tuesday.csv", replace_baskets=True)
    assert (summary.baskets_replaced, summary.rows_removed, summary.rows_loaded) == (1, 2, 2)
    assert set(shop.rows()) == {("1", "tea", 1), ("2", "milk", 1), (None, "bag", 1), ("3", "jam", 0.5)}


@pytest.mark.parametrize(("column", "first", "second"), [("store", "A", "B"), ("date", "2024-01-01", "2024-01-02")])
def test_a_receipt_number_that_restarts_replaces_nothing(shop, column, first, second):
    shop.load(f"receipt,{column},item\n1,{first},tea\n")
    other = f"receipt,{column},item\n1,{second},jam\n"
    with pytest.raises(InputError, match=f'--basket "{column}" --basket "receipt"'):
        shop.load(other, replace_baskets=True)
    assert shop.load(other, replace_baskets=True, basket=[column, "receipt"]).table_rows == 2


def test_the_table_decides_how_later_files_are_read(shop):
    shop.load("order_id,size,date\n1,XL,2024-01-01\n")
    shop.load("order_id,size,date\n2,1.50,2024-01-02 10:00\n", append=True)
    assert shop.rows() == [("1", "XL", datetime(2024, 1, 1)), ("2", "1.50", datetime(2024, 1, 2, 10))]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (HEADER + "1,tea,0.5\n", "cannot hold 0.5"),
        (HEADER + "007,tea,1\n", "cannot hold 007"),
        (HEADER + "1,tea,1\n2,,1\n", "refuses the rows"),
        ("order_id,item,note\n1,tea,x\n", 'has "note" and lacks "quantity"'),
    ],
)
def test_rows_that_do_not_fit_a_table_of_the_user(shop, rows, message):
    shop.connection.execute("CREATE TABLE sales (order_id INTEGER, item TEXT NOT NULL, quantity INTEGER)")
    with pytest.raises(InputError, match=message):
        shop.load(rows, append=True)
    assert shop.rows() == []
    assert shop.load(MONDAY, append=True).rows_loaded == 4


def test_without_a_key_the_user_must_say_that_rows_are_new(shop):
    shop.load("item,category\ntea,drinks\n")
    with pytest.raises(InputError, match="--basket none"):
        shop.load("item,category\njam,food\n", append=True)
    assert shop.load("item,category\njam,food\n", append=True, basket="none").table_rows == 2


def test_baskets_without_ids_go_by_their_place_in_the_file(shop):
    flags = {"layout": "baskets", "append": True}
    shop.load("a,b\nc\n", **flags)
    assert shop.load("a,b\nc\nd\n", **flags).baskets_skipped == 2
    shop.load("e\n", replace_baskets=True, **flags)
    assert shop.baskets() == {"1": ["a", "b"], "2": ["c"], "3": ["d"], "4": ["e"]}


def test_a_glob_is_read_in_order_and_copies_are_skipped(shop):
    for name, content in {"day10.txt": "c\n", "day2.txt": "a b\n", "day2 copy.txt": "a b\n"}.items():
        shop.write(content, name)
    shop.load_file(str(shop.folder / "*.txt"), layout="baskets")
    assert shop.baskets() == {"1": ["a", "b"], "2": ["c"]}


def test_one_broken_file_stops_the_whole_glob(shop):
    shop.write(MONDAY, "1.csv")
    shop.write(HEADER + "3,jam,1\n4\n", "2.csv")
    with pytest.raises(InputError, match=r'2\.csv", line 3'):
        shop.load_file(str(shop.folder / "*.csv"))
    assert shop.rows("SHOW TABLES") == []


def test_a_file_that_grows_while_it_is_read(shop, monkeypatch):
    monkeypatch.setattr(workflow, "note_lookalikes", lambda *_: shop.write(MONDAY + "3,jam,1\n"))
    with pytest.raises(BusyError, match="changed while"):
        shop.load(MONDAY)
    assert shop.rows("SHOW TABLES") == []
