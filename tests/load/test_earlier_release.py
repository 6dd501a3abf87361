"""Release 0.2.0 wrote the tables and ledgers in release_0_2_0/, which DuckDB's EXPORT DATABASE saved.

- `sales` took FIRST, then a correction of order 2 and a new status of order 1. Order 3 was deleted by hand.
- `lost` took three nights of today.csv, whose receipt numbers restart, and kept only the last.
- `carts` took "a b", "c" and a half-written "mil" with --layout baskets.
"""

import os
from pathlib import Path

import pytest

HEADER = "order_id,item,quantity,status,kiosk\n"
FIRST = HEADER + "1,tea,1,pending,A\n2,jam,100,paid,A\n3,oil,1,paid,A\n"
STORED = [("1", "tea", 1, "paid", "A"), ("2", "jam", 1, "paid", "A")]


@pytest.fixture(autouse=True)
def imported(shop):
    shop.connection.execute("IMPORT DATABASE '" + str(Path(__file__).parent / "release_0_2_0").replace("'", "''") + "'")


def test_its_files_are_known(shop):
    os.utime(path := shop.write(FIRST), (0, 0))
    assert shop.load_file(path, append=True).files_skipped == 1
    assert sorted(shop.rows()) == STORED


def test_a_name_that_it_took_for_proof_is_asked_about(shop):
    night = "receipt,sku,qty,business_date\n1,tea,1,2024-01-24\n"
    assert '--basket "business_date"' in shop.asked(night, "today.csv", table="lost")
    # This tea is another sale than the one of the first night, which the table has lost.
    assert shop.load(night, "today.csv", table="lost", append=True, basket=["business_date", "receipt"]).table_rows == 2


def test_corrections_and_deletions_stay_and_statuses_move_on(shop):
    summary = shop.load(
        HEADER + "1,tea,1,shipped,A\n2,jam,100,paid,A\n3,oil,1,shipped,A\n4,ham,1,paid,A\n", append=True
    )
    assert (summary.baskets_updated, summary.baskets_outdated) == (1, 2)
    assert sorted(shop.rows()) == [("1", "tea", 1, "shipped", "A"), STORED[1], ("4", "ham", 1, "paid", "A")]


def test_a_column_that_it_took_for_a_status_now_tells_sales_apart(shop):
    assert '"kiosk"' in shop.asked(HEADER + "1,tea,1,paid,B\n", "2.csv")
    shop.load_file(shop.folder / "2.csv", append=True, basket=["kiosk", "order_id"])
    assert sorted(shop.rows()) == sorted([*STORED, ("1", "tea", 1, "paid", "B")])


def test_its_half_written_file_is_completed(shop):
    shop.load("a b\nc\nmilk\nd\n", "carts.txt", table="carts", layout="baskets", append=True)
    assert sorted(shop.rows("FROM carts")) == [("1", "a"), ("1", "b"), ("2", "c"), ("3", "milk"), ("4", "d")]
