"""A job loads a whole folder each night."""

from datetime import date

import duckdb
import pytest

import basket
from basket.errors import InputError

HEADER = "order_id,item,quantity\n"
PRICES = "order_id,item,price\n"
STATUS = "order_id,item,quantity,status\n"


def lines(shop):
    return sorted(shop.rows(), key=str)


def test_a_file_is_read_once_whatever_its_name(shop):
    shop.night({"1.csv": HEADER + "1,tea,1\n"})
    (shop.folder / "exports/1.csv").rename(shop.folder / "exports/renamed.csv")
    summary = shop.night({"2.csv": HEADER + "2,jam,1\n"})
    assert (summary.files_skipped, summary.rows_read, summary.table_rows) == (1, 1, 2)


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize("step", [1, -1])
def test_an_id_with_point_zero_is_the_same_id(shop, together, step):
    header = "order_id,item,customer_id\n"
    first, second = [header + "1001.0,tea,17850.0\n1001.0,jam,17850.0\n", header + "1002,tea,17850\n"][::step]
    if not together:
        shop.night({"1.csv": first})
    shop.night({"1.csv": first, "2.csv": second})
    assert lines(shop) == [("1001", "jam", "17850"), ("1001", "tea", "17850"), ("1002", "tea", "17850")]


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize(
    ("first", "second", "stored"),
    [("1.0", "1.5", ["1", "1.5"]), ("1.5", "1.0", ["1.5", "1.0"]), ("7\n1,NA", "tea", ["7", None, "tea"])],
)
def test_other_files_of_a_load_have_no_say_in_how_an_id_is_read(shop, together, first, second, stored):
    files = {"1.csv": f"order_id,sku\n1,{first}\n", "2.csv": f"order_id,sku\n2,{second}\n"}
    if not together:
        shop.night({"1.csv": files["1.csv"]})
    shop.night(files)
    assert [sku for _, sku in shop.rows()] == stored


@pytest.mark.parametrize("flags", [{}, {"replace_baskets": True}, {"split_baskets": True}])
def test_corrections_and_deletions_stay(shop, flags):
    old = HEADER + "1,tea,100\n2,jam,1\n3,oil,9\n"
    shop.night({"b.csv": old}, **flags)
    shop.load(HEADER + "1,tea,1\n", "exports/a correction.csv", replace_baskets=True)
    shop.connection.execute("DELETE FROM sales WHERE order_id = '2'; UPDATE sales SET quantity = 2 WHERE item = 'oil'")
    shop.night(**flags)
    assert shop.night({"c.csv": old.replace("\n", "\r\n") + "4,rice,1\n"}, **flags).baskets_outdated == 3
    shop.night({"b.csv": old + "5,salt,1\n"}, **flags)
    assert lines(shop) == [("1", "tea", 1), ("3", "oil", 2), ("4", "rice", 1), ("5", "salt", 1)]


def test_the_number_of_a_deleted_basket_may_come_again(shop):
    shop.night({"1.csv": "date,receipt,item\n2023-01-01,1,tea\n2023-12-31,2,jam\n"})
    shop.connection.execute("DELETE FROM sales WHERE receipt = '1'")
    assert shop.night({"2.csv": "date,receipt,item\n2024-01-01,1,tea\n"}).rows_loaded == 1


def test_a_named_file_can_take_a_correction_back(shop):
    shop.night({"1.csv": HEADER + "1,tea,100\n2,jam,1\n"})
    shop.load(HEADER + "1,tea,1\n", "wrong.csv", replace_baskets=True)
    shop.load(HEADER + "1,tea,100\n", "right.csv", replace_baskets=True)
    assert lines(shop) == [("1", "tea", 100), ("2", "jam", 1)]


@pytest.mark.parametrize(
    ("remedy", "items"),
    [
        ({"split_baskets": True}, ["jam", "milk"]),
        ({"basket": "none"}, ["jam", "milk"]),
    ],
)
def test_a_split_basket_is_asked_about_and_each_remedy_applies_once(shop, remedy, items):
    shop.night({"1.csv": HEADER + "2,milk,1\n"})
    with pytest.raises(InputError, match=r'"2".*2\.csv.*--replace-baskets.*--split-baskets'):
        shop.night({"2.csv": HEADER + "2,jam,1\n"})
    for flags in (remedy, remedy, {}):
        shop.night(**flags)
        assert lines(shop) == [("2", item, 1) for item in items]


@pytest.mark.parametrize("flags", [{}, {"basket": "none"}, {"split_baskets": True}])
@pytest.mark.parametrize(
    ("header", "whole", "cut"),
    [(PRICES, "1,tea,2\n2,tv,1299.00\n2,bag,1\n", 15), ("price,item,order_id\n", "2,tea,1\n1299,tv,2345\n", 18)],
)
def test_a_half_written_file_is_completed(shop, flags, header, whole, cut):
    shop.night({"1.csv": header + whole[:cut]}, **flags)
    shop.night({"1.csv": header + whole}, **flags)
    shop.load(header + whole, "whole.csv", table="whole")
    assert lines(shop) == sorted(shop.rows("FROM whole"), key=str)


def test_a_corrected_split_basket_stays_so_when_it_comes_again_whole(shop):
    shop.night({"1.csv": PRICES + "2,milk,1\n", "2.csv": PRICES + "2,tv,12\n"}, split_baskets=True)
    shop.load(PRICES + "2,milk,1\n2,tv,1299\n", "fix.csv", replace_baskets=True)
    shop.night({"3.csv": PRICES + "2,milk,1\n2,tv,12\n"}, split_baskets=True)
    assert lines(shop) == [("2", "milk", 1), ("2", "tv", 1299)]


@pytest.mark.parametrize(("remedy", "prices"), [("replace_baskets", [1299]), ("split_baskets", [12, 1299])])
def test_split_baskets_left_in_a_job_does_not_join_a_correction(shop, remedy, prices):
    shop.night({"1.csv": PRICES + "2,tv,12\n"}, split_baskets=True)
    with pytest.raises(InputError, match="load that by hand"):
        shop.night({"2.csv": PRICES + "2,tv,1299\n"}, split_baskets=True)
    shop.load(PRICES + "2,tv,1299\n", "exports/2.csv", **{remedy: True})
    shop.night(split_baskets=True)
    assert sorted(price for *_, price in lines(shop)) == prices


def test_a_file_corrects_its_own_part_of_a_split_basket(shop):
    shop.night({"1.csv": PRICES + "2,milk,1\n", "2.csv": PRICES + "2,tv,12"}, split_baskets=True)
    shop.night({"2.csv": PRICES + "2,tv,1299\n"}, split_baskets=True)
    assert lines(shop) == [("2", "milk", 1), ("2", "tv", 1299)]


@pytest.mark.parametrize("flags", [{}, {"basket": "none"}])
def test_a_name_that_is_used_again_loses_nothing(shop, flags):
    shop.night({"today.csv": HEADER + "1,tea,1\n"}, **flags)
    shop.night({"today.csv": HEADER + "2,jam,1\n"}, **flags)
    assert lines(shop) == [("1", "tea", 1), ("2", "jam", 1)]


def test_numbers_that_restart_under_one_name_are_no_corrections(shop):
    shop.night({"today.csv": HEADER + "".join(f"{n},tea,1\n" for n in range(9))})
    with pytest.raises(InputError, match="--basket none"):
        shop.night({"today.csv": HEADER + "".join(f"{n},jam,1\n" for n in range(9))})
    assert shop.night(basket="none").table_rows == 18


def test_a_new_status_replaces_the_old_but_undoes_no_correction(shop):
    shop.night({"1.csv": STATUS + "1,tea,1,open\n2,jam,100,open\n"})
    shop.load(STATUS + "2,jam,1,open\n", "fix.csv", replace_baskets=True)
    shop.night({"2.csv": STATUS + "1,tea,1,paid\n2,jam,100,paid\n"})
    assert lines(shop) == [("1", "tea", 1, "paid"), ("2", "jam", 1, "open")]


@pytest.mark.parametrize("empty", ["", "\ufeff\r\n"])
def test_an_empty_file_is_skipped_until_it_has_rows(shop, caplog, empty):
    assert shop.night({"1.csv": empty, "2.csv": HEADER + "2,jam,1\n"}).table_rows == 1
    assert '1.csv", which is empty' in caplog.text
    assert shop.night().table_rows == 1
    assert shop.night({"1.csv": HEADER + "1,tea,1\n"}).table_rows == 2


def test_the_decimal_mark_is_remembered(shop):
    header = "order_id;quantity;price\n"
    shop.night({"1.csv": header + "1;1.200;2,50\n"})
    shop.night({"2.csv": header.replace(";", ",") + "2,1.200,3\n"})
    assert shop.rows() == [("1", 1200, 2.5), ("2", 1200, 3)]
    with pytest.raises(InputError, match=r'3\.csv", line 2: "2.5".*earlier files.*--decimal \.'):
        shop.night({"3.csv": header + "3;1;2.5\n"})
    shop.load_file(shop.folder / "exports/3.csv", append=True, decimal=".")
    assert shop.night({"4.csv": header + "4;1.200;1\n"}).table_rows == 4
    assert shop.rows("SELECT sum(quantity) FROM sales") == [(3601,)]


def test_the_order_of_dates_is_remembered(shop):
    shop.night({"1.csv": "order_id,date\n1,31/01/2024\n"})
    shop.night({"2.csv": "order_id,date\n2,01/02/2024\n"})
    assert shop.rows()[1] == ("2", date(2024, 2, 1))
    with pytest.raises(InputError, match=r'3\.csv", line 2: "02/13/2024".*not day first.*%m/%d/%Y'):
        shop.night({"3.csv": "order_id,date\n3,02/13/2024\n"})


def test_one_day_with_a_short_year_is_asked_about_once(shop):
    with pytest.raises(InputError, match="year first"):
        shop.night({"1.csv": "order_id,date\n1,24/03/15\n"})
    shop.night(date_format="%y/%m/%d")
    shop.night({"2.csv": "order_id,date\n2,24/03/16\n"})
    assert shop.rows() == [("1", date(2024, 3, 15)), ("2", date(2024, 3, 16))]


def test_codes_in_a_column_that_held_numbers(shop):
    shop.night({"1.csv": "order_id,artikel\n1,12\n"})
    with pytest.raises(InputError, match='--text "artikel"'):
        shop.night({"2.csv": "order_id,artikel\n2,007\n1,12\n"})
    shop.night(text="artikel")
    assert shop.rows() == [("1", "12"), ("2", "007")]


def test_columns_may_have_the_names_that_the_comparison_uses(shop):
    header = "rowid,order_id,item,file,key,digest,line\n"
    shop.night({"1.csv": header + "1,1,tea,a,a,a,a\n", "2.csv": header + "1,2,jam,a,a,a,a\n"})
    shop.load(header + "1,2,oil,a,a,a,a\n", "fix.csv", replace_baskets=True)
    shop.night({"3.csv": header + "1,1,tea,a,a,a,a\r\n"})
    assert shop.rows("SELECT order_id, item FROM sales") == [("1", "tea"), ("2", "oil")]


def test_lines_without_a_key_are_kept_or_counted(shop):
    shop.night({"1.csv": HEADER + "1,tea,1\n,bag,1\n"})
    with pytest.raises(InputError, match="1 row without a key"):
        shop.night({"2.csv": HEADER + "2,tea,1\n,bag,1\n,bag,1\n,box,1\n"})
    summary = shop.night({"2.csv": HEADER + "2,tea,1\n1,tea,1\n,bag,1\n,bag,1\n,box,1\n"})
    assert (summary.rows_read, summary.rows_loaded, summary.rows_skipped) == (5, 3, {"repeated": 2})


def test_a_whole_key_is_remembered_and_keeps_the_history(shop):
    header = "date,receipt,item,quantity\n"
    shop.night({"1.csv": header + "2024-01-01,1,tea,100\n"})
    shop.load(header + "2024-01-01,1,tea,1\n", "fix.csv", replace_baskets=True)
    for flags in ({}, {"basket": "receipt", "replace_baskets": True}):
        with pytest.raises(InputError, match='--basket "date" --basket "receipt"'):
            shop.night({"2.csv": header + "2024-02-01,1,nappies,1\n2024-01-01,2,oil,1\n"}, **flags)
    shop.night(basket=["date", "receipt"])
    shop.night({"3.csv": header + "2024-01-01,1,tea,100\n2024-03-01,1,jam,1\n"})
    assert shop.rows("SELECT count(*), sum(quantity) FROM sales") == [(4, 4)]


def test_files_without_ids_are_numbered_on(shop):
    flags = {"layout": "baskets"}
    shop.night({"2.txt": "a b\nc"}, **flags)
    shop.night({"1.txt": "d\n"}, **flags)
    shop.night({"2.txt": "a b\nc e\nf\n"}, **flags)
    with pytest.raises(InputError, match="--repeats skip"):
        shop.night({"3.txt": "a b\r\nc e\r\nf\r\n"}, **flags)
    shop.night(repeats="skip", **flags)
    assert shop.baskets() == {"1": ["a", "b"], "2": ["c", "e"], "3": ["d"], "4": ["f"]}


def test_the_ledger_follows_a_table_and_goes_with_it(shop):
    sql = shop.connection.execute
    shop.night({"1.csv": HEADER + "1,tea,1\n2,jam,1\n"})
    sql("DELETE FROM sales WHERE item = 'jam'; ALTER TABLE sales RENAME TO kept")
    assert shop.night().table_rows == 2
    assert shop.night(table="kept").table_rows == 1
    sql("COMMENT ON TABLE kept IS 'Ours'")
    assert shop.night(table="kept").table_rows == 1
    assert shop.rows("SELECT comment[:5] FROM duckdb_tables() WHERE table_name = 'kept'") == [("Ours ",)]
    sql("DROP TABLE sales; DROP TABLE kept")
    assert shop.night().table_rows == 2
    assert shop.rows("SELECT count(DISTINCT ledger) FROM basket_ledger.lines") == [(1,)]


def test_the_ledger_is_none_of_the_users_tables(shop):
    shop.load(HEADER + "1,tea,1\n")
    with pytest.raises(InputError, match="own tables"):
        shop.load(HEADER + "1,tea,1\n", table="basket_ledger.lines", replace=True)
    with pytest.raises(InputError, match="sales") as error:
        basket.connect(shop.connection).mine(table="orders")
    assert "ledger" not in str(error.value)


def test_a_job_that_replaces_is_stopped_by_max_shrink(shop):
    job = shop.write('name = "n"\nsource = "shop.duckdb"\ntable = "sales"\nmemory_limit = "1GB"\n'
                     '[load]\nfile = "sales.csv"\nreplace = true\n', "job.toml")  # fmt: skip
    shop.write(HEADER + "".join(f"{n},tea,1\n" for n in range(1_000)))
    basket.run_job(job)
    shop.write(HEADER + "1,tea,1\n")
    with pytest.raises(InputError, match="from 1,000 lines to 1,"):
        basket.run_job(job)
    with duckdb.connect(shop.folder / "shop.duckdb") as connection:
        assert connection.sql("SELECT count(*) FROM sales").fetchall() == [(1_000,)]
    assert basket.run_job(job, accept_shrink=True)["steps"][0]["summary"]["table_rows"] == 1
