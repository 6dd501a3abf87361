"""Release 0.1.0 kept no ledger. These tables are as it made them from the same files."""

from datetime import datetime

import pytest

from basket.errors import InputError

HEADER = "order_id,item,quantity\n"
FILES = {"1.csv": HEADER + "1,tea,100\n1,tea,100\n", "2.csv": HEADER + "2,jam,1\n"}
ROWS = [("1", "tea", 100), ("1", "tea", 100), ("2", "jam", 1)]


def table(shop, rows, columns="order_id VARCHAR, item VARCHAR, quantity BIGINT"):
    shop.connection.execute(f"CREATE TABLE sales ({columns})")
    shop.connection.executemany(f"INSERT INTO sales VALUES ({', '.join('?' * len(rows[0]))})", rows)


@pytest.mark.parametrize("flags", [{}, {"replace_baskets": True}, {"basket": "none", "repeats": "skip"}])
def test_the_next_job_doubles_nothing_and_starts_a_ledger(shop, flags):
    table(shop, ROWS)
    shop.night(FILES | {"3.csv": HEADER + "3,oil,1\n"}, **flags)
    assert shop.rows() == [*ROWS, ("3", "oil", 1)]
    assert shop.night(**flags).files_skipped == 3


@pytest.mark.parametrize("flags", [{}, {"replace_baskets": True}])
def test_a_correction_that_is_older_than_the_ledger_is_asked_about_once(shop, flags):
    table(shop, [("2", "jam", 1), ("1", "tea", 1), ("1", "tea", 1)])
    with pytest.raises(InputError, match="If the table has the right lines, pass --repeats skip"):
        shop.night(FILES, **flags)
    assert shop.night(repeats="skip").baskets_outdated == 1
    shop.night({"3.csv": FILES["1.csv"].replace("\n", "\r\n")}, **flags)
    assert shop.rows() == [("2", "jam", 1), ("1", "tea", 1), ("1", "tea", 1)]


def test_a_correction_before_the_first_job_stays(shop):
    table(shop, ROWS)
    shop.load(HEADER + "1,tea,1\n", "fix.csv", replace_baskets=True)
    shop.night(FILES, replace_baskets=True)
    assert shop.rows() == [("2", "jam", 1), ("1", "tea", 1)]


def test_ids_and_times_are_read_as_the_table_has_them(shop):
    rows = [("1001.0", datetime(2024, 3, 4, 4, 30)), ("1002", datetime(2024, 3, 4, 5))]
    table(shop, rows, "order_id VARCHAR, date TIMESTAMP")
    lines = ["1001.0,2024-03-03 23:30:00 -0500", "1002,2024-03-04 00:00:00 -0500"]
    shop.night({f"{n}.csv": f"order_id,date\n{line}\n" for n, line in enumerate(lines)})
    assert shop.rows() == rows


def test_baskets_without_ids_are_found_again(shop):
    table(shop, [("1", "a"), ("1", "b"), ("2", "c"), ("3", "d"), ("4", "a")], "basket_id VARCHAR, item VARCHAR")
    shop.night({"1.txt": "a b\nc\n", "2.txt": "d\na\n", "3.txt": "c\ne\n"}, layout="baskets", repeats="skip")
    assert shop.baskets() == {"1": ["a", "b"], "2": ["c"], "3": ["d"], "4": ["a"], "5": ["c"], "6": ["e"]}
