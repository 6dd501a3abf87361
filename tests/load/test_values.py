from datetime import UTC, date, datetime, time

import pytest

from basket.errors import InputError


@pytest.mark.parametrize("name", ["item", "artikel"])
def test_late_odd_ids_are_kept_as_written(shop, name):
    ids = [*map(str, range(30_000)), "007", "1.5"]
    assert shop.column(name, ids) == ids


@pytest.mark.parametrize(
    ("name", "written", "stored"),
    [
        ("CustomerID", ["17850.0", "", "12.0"], ["17850", None, "12"]),
        ("CustomerID", ["C1", "NULL", "NA"], ["C1", None, None]),
        ("sku", ["1.0", "1", "1.5"], ["1.0", "1", "1.5"]),
        ("item", ["NA", "NONE", "tea"], ["NA", "NONE", "tea"]),
        ("supplier_code", ["12", "13"], ["12", "13"]),
        ("section", ["1.1", "1.10"], ["1.1", "1.10"]),
        ("card", ["12345678901234567890"], ["12345678901234567890"]),
        ("units", ["kg", "each"], ["kg", "each"]),
        ("paid", ["12", "n/a"], [12, None]),
        ("order_time", ["0", "23"], [0, 23]),
        ("day", ["1", "711"], [1, 711]),
        ("order_time", ["09:58", "1:05:07 PM"], [time(9, 58), time(13, 5, 7)]),
    ],
)
def test_the_name_and_all_values_decide_the_type(shop, name, written, stored):
    assert shop.column(name, written) == stored


def test_an_id_that_a_spreadsheet_rounded_is_refused(shop):
    with pytest.raises(InputError, match=r"line 3.*rounded"):
        shop.column("barcode", ["12", "5.01235E+12"])
    assert shop.column("barcode", ["5.01235E+12"], text="barcode") == ["5.01235E+12"]


@pytest.mark.parametrize(
    "written",
    [
        ["1234.5", "-0.5"],
        ["1,234.50", "(0.50)"],
        ["1.234,5", "0,5-"],
        ["1\u202f234,5", "−0,5"],
        ["1'234.5", "-.5"],
        ["$1,234.50", "-$0.50"],
        ["£1,234.50", "(£0.50)"],
        ["1.234,50 €", "-0,50 €"],
        ["EUR 1234.5", "EUR -0.5"],
        ["1.2345E+03", "-5e-1"],
        ["１２３４．５", " -0.5 "],
    ],
)
@pytest.mark.parametrize("name", ["price", "monetary"])
def test_spellings_of_numbers(shop, name, written):
    assert shop.column(name, written) == [1234.5, -0.5]


@pytest.mark.parametrize(("written", "decimal", "value"), [("1,234", ".", 1234), ("1.234", ",", 1234)])
def test_an_ambiguous_number_needs_the_flag(shop, written, decimal, value):
    with pytest.raises(InputError, match=r"line 3.*--decimal"):
        shop.column("quantity", ["2", written])
    assert shop.column("quantity", ["2", written], decimal=decimal) == [2, value]


def test_other_columns_settle_an_ambiguous_number(shop):
    assert shop.read("quantity;price\n1.200;2,5\n") == [(1200, 2.5)]
    assert shop.read('quantity,price\n"1,200",2.5\n') == [(1200, 2.5)]
    assert shop.read("quantity,price\n1.200,2\n") == [(1.2, 2)]


@pytest.mark.parametrize(
    ("written", "message"),
    [(["1.5", "2,5"], "decimal comma"), (["$1", "€1"], "currencies"), (["1", "1,2,3"], "not a number")],
)
def test_numbers_that_disagree_are_refused(shop, written, message):
    with pytest.raises(InputError, match=message):
        shop.column("price", written)


def test_a_stray_word_among_numbers_is_named(shop, caplog):
    assert shop.column("spend", [*range(20), "lots"])[-2:] == ["19", "lots"]
    assert 'line 22: "lots"' in caplog.text


@pytest.mark.parametrize(
    "written",
    [
        ["2024-01-31", "2024-02-03"],
        ["2024/1/31", "2024/2/3"],
        ["31/01/2024", "03/02/2024"],
        ["1/31/2024", "2/3/2024"],
        ["1/31/24", "2/3/24"],
        ["31.01.2024", "3.2.2024"],
        ["31 Jan 2024", "3 February 2024"],
        ["31st January 2024", "February 3rd, 2024", "1 Sept 2024", "1 August 2024"],
        ["31-JAN-24", "03-FEB-24"],
        ["Wed, Jan 31, 2024", "Saturday, February 3, 2024"],
        ["20240131", "20240203"],
        ["2024年1月31日", "2024年2月3日"],
        ["45322", "45325"],
        ["1706659200", "1706918400"],
        ["2024-01-31", "03/02/2024 00:00", "31/1/2024"],
    ],
)
def test_spellings_of_days(shop, written):
    assert shop.column("order_date", written)[:2] == [date(2024, 1, 31), date(2024, 2, 3)]


@pytest.mark.parametrize(
    "written",
    [
        "2024-01-31T14:05",
        "2024-01-31 14:05:00.000",
        "2024-01-31T14:05:00+05:30",
        "2024-01-31 14:05:00 -0500",
        "1/31/2024 2:05 PM -05",
        "1/31/2024 2:05 PM",
        "20240131140500",
        "45322.586806",
        "1706709900000",
    ],
)
def test_spellings_of_moments(shop, written):
    shop.connection.execute("SET TimeZone = 'Asia/Tokyo'")
    assert shop.column("InvoiceDate", [written]) == [datetime(2024, 1, 31, 14, 5)]
    assert shop.rows("SELECT current_setting('TimeZone')") == [("Asia/Tokyo",)]


@pytest.mark.parametrize("zone", ["Z", " UTC", "+00:00"])
def test_times_in_utc_stay_moments(shop, zone):
    shop.connection.execute("SET TimeZone = 'Asia/Tokyo'")
    assert shop.column("date", [f"2024-01-31T14:05:00{zone}"]) == [datetime(2024, 1, 31, 14, 5, tzinfo=UTC)]


def test_a_shop_in_london_keeps_its_clock_in_summer(shop):
    shop.load("order_id,date\n1,2024-03-30 23:30:00 +0000\n", "1.csv")
    shop.load("order_id,date\n1,2024-03-30 23:30:00 +0000\n2,2024-04-01 00:30:00 +0100\n", "2.csv", append=True)
    assert shop.rows() == [("1", datetime(2024, 3, 30, 23, 30)), ("2", datetime(2024, 4, 1, 0, 30))]


def test_ambiguous_dates_need_the_flag(shop):
    written = ["03/04/2024 10:00", "05/04/2024 11:00"]
    with pytest.raises(InputError, match=r'line 2.*--date-format "%d/%m/%Y %H:%M" for day first'):
        shop.column("date", written)
    assert shop.column("date", written, date_format="%d/%m/%Y")[0] == datetime(2024, 4, 3, 10)
    assert shop.column("date", written, date_format="%m/%d/%Y %H:%M")[0] == datetime(2024, 3, 4, 10)


def test_short_years_that_may_come_first_need_the_flag(shop):
    with pytest.raises(InputError, match="year first"):
        shop.column("date", ["24/01/13", "24/01/31"])


def test_another_column_settles_the_order(shop):
    assert shop.read("date,shipped\n03/04/2024,13/04/2024\n") == [(date(2024, 4, 3), date(2024, 4, 13))]


def test_dates_in_both_orders_are_refused(shop):
    with pytest.raises(InputError, match="is not a date"):
        shop.column("date", ["31/01/2024", "01/31/2024"])


def test_flags_set_the_type(shop):
    rows = shop.read(
        "quantity,code,seen\n2 kg,07,310124\n", text="quantity", number="code", date="seen", date_format="%d%m%y"
    )
    assert rows == [("2 kg", 7, date(2024, 1, 31))]
    with pytest.raises(InputError, match='Did you mean "quantity"'):
        shop.read("quantity,item\n1,a\n", text="quantit")


def test_items_that_look_alike_are_named_and_kept_apart(shop, caplog):
    assert shop.column("item", ["Bob's", "Bob’s"]) == ["Bob's", "Bob’s"]
    assert "Bob’s" in caplog.text


@pytest.mark.parametrize("odd", ["2024-02-30 10:00:00", "2024-01-01 10:00 xx"])
def test_a_fault_far_down_a_column_of_ever_new_times(shop, odd):
    written = [f"2024-01-01 10:{n // 60:02}:{n % 60:02}" for n in range(300)]
    assert shop.column("date", written) == list(map(datetime.fromisoformat, written))
    with pytest.raises(InputError, match=r"line 302.*is not a date"):
        shop.column("date", [*written, odd])
