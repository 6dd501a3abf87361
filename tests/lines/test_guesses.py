"""A guessed column must look like its role."""

import re
from collections import Counter

import pandas as pd
import pytest

from basket import InputError
from basket.lines import guesses, profile
from tests.lines.shops import sold_lines


def sales(**columns):
    """The known shop's lines, with further columns that are functions of a line."""
    lines = sold_lines(60)
    columns = {"order_id": lambda line: line.order, "sku": lambda line: f"P{line.product}", **columns}
    return pd.DataFrame({name: [value(line) for line in lines] for name, value in columns.items() if value})


def test_the_store_is_found_and_never_stops_a_run(shop):
    shop.put(sales=sales(Country=lambda line: line.store))
    assert shop.mine().settings["store"] == "Country"
    shop.put(sales=sales(store_id=lambda line: line.store, branch=lambda line: line.store))
    assert shop.mine().settings["store"] == "store_id"
    shop.put(sales=sales(location=lambda line: f"shelf {line.product}"))
    assert shop.mine().settings["store"] is None


def test_an_unclear_customer_or_time_is_left_out_with_a_notice(shop, caplog):
    shop.put(sales=sales(customer_id=lambda line: 1, user_id=lambda line: 2, date=lambda line: "31/01/2024"))
    settings = shop.mine().settings
    assert (settings["customer"], settings["time"]) == (None, None)
    assert '"customer_id", "user_id"' in caplog.text
    assert 'holds "31/01/2024"' in caplog.text


def test_a_blank_or_mostly_blank_column_is_not_chosen(shop):
    rare = {name: lambda line: 2 if line.order % 10 == 0 else None for name in ("receipt_no", "ean", "qty")}
    shop.put(sales=sales(invoice=lambda line: " ", **rare))
    run = shop.mine()
    assert [run.settings[role] for role in ("basket", "item", "quantity")] == [["order_id"], "sku", None]
    assert run.summary["baskets"] == 60
    shop.put(sales=sales(order_id=None, invoice=lambda line: ""))
    with pytest.raises(InputError, match='"invoice" is mostly blank'):
        shop.mine()


def test_blanks_in_the_first_rows_alone_do_not_count(shop, monkeypatch):
    for module in (guesses, profile):
        monkeypatch.setattr(module, "SAMPLED_ROWS", 10)
    shop.put(sales=sales(qty=lambda line: 1 if line.order > 1010 else None))
    assert shop.mine().settings["quantity"] == "qty"


def test_names_that_mean_something_else(shop):
    misleading = {
        "item_id": lambda line: line.order * 10 + line.position,
        "units": lambda line: "kg",
        "name": lambda line: f"Customer {line.customer}",
        "amount": lambda line: line.order - 900.5,
        "day": lambda line: f"{line.time:%A}",
    }
    shop.put(sales=sales(**misleading))
    settings = shop.mine().settings
    assert [settings[role] for role in ("item", "quantity", "label", "amount", "time")] == ["sku", *[None] * 4]


@pytest.mark.parametrize(("type_", "part"), [("DATE", "date"), ("TIMESTAMP", "day")])
def test_receipt_numbers_that_restart_stop_the_run_and_the_offered_key_works(shop, type_, part):
    shop.connection.execute(
        f"""CREATE TABLE sales AS
        SELECT CAST(day + to_seconds(receipt + n) AS {type_}) AS date, receipt, item || n AS item
        FROM (VALUES (TIMESTAMP '2024-01-05', 'tea'), (TIMESTAMP '2024-02-05', 'nappies')) AS days(day, item),
            range(1, 21) AS receipts(receipt), range(2) AS lines(n)"""
    )
    with pytest.raises(InputError, match=f'pass --basket "{part}" --basket "receipt"'):
        shop.mine()
    run = shop.mine(basket=[part, "receipt"])
    assert (run.summary["baskets"], run.settings["basket"]) == (40, [part, "receipt"])
    assert shop.mine(basket="receipt").summary["baskets"] == 20


def test_a_later_refund_under_the_same_id_is_no_restart(shop):
    frame = sales(qty=lambda line: 1, date=lambda line: line.time)
    shop.put(sales=pd.concat([frame, frame[::4].assign(qty=-1, date=pd.Timestamp("2025-01-01"))]))
    assert shop.mine().summary["left_out"]["returned"] == 2 * len(frame[::4])


def test_lines_without_a_basket_are_an_error(shop):
    shop.put(sales=sales(qty=lambda line: -1))
    with pytest.raises(InputError, match="no basket"):
        shop.mine()


def test_the_key_of_customer_and_date_is_offered(shop):
    shop.put(sales=sales(order_id=None, member=lambda line: line.customer, date=lambda line: line.time))
    with pytest.raises(InputError, match="--basket member --basket date"):
        shop.mine()
    assert shop.mine(basket=["member", "date"]).summary["baskets"] == 60


def test_sales_is_the_amount_and_a_disagreement_is_named(shop, caplog):
    revenue = sum(line.amount for line in sold_lines(60))
    frame = sales(Quantity=lambda line: line.quantity, Sales=lambda line: line.amount)
    shop.put(sales=frame)
    assert shop.mine().summary["money"]["revenue"] == pytest.approx(revenue)
    shop.put(sales=frame.assign(Price=frame.Sales / frame.Quantity))
    assert shop.mine().settings["amount"] == "Sales"
    assert "differs" not in caplog.text
    shop.put(sales=frame.assign(Price=frame.Sales / frame.Quantity + (frame.index < 7)))
    assert shop.mine().summary["money"]["revenue"] == pytest.approx(revenue)
    assert 'On 7 lines, "Sales" differs from "Quantity" times "Price"' in caplog.text


def test_values_on_an_orders_first_line_count_for_all_of_it(shop):
    def first(value):
        return lambda line: value(line) if line.position == 0 else None

    amount = {"amount": lambda line: line.amount}
    shop.put(
        sales=sales(customer=first(lambda line: f"C{line.customer}"), date=first(lambda line: line.time), **amount)
    )
    shop.db.segment("sales", k=2, name="customers")
    spend = Counter()
    for line in sold_lines(60):
        spend[f"C{line.customer}"] += line.amount
    found = shop.rows("SELECT id, value FROM mined.segment_features WHERE name = 'customers' AND feature = 'spend'")
    assert dict(found) == pytest.approx(spend)


def attributes(shop, **flags):
    shop.mine(attribute=["weekday", "hour"], **flags)
    return sorted(item for item in shop.items() if "=" in item)


@pytest.mark.parametrize(
    "columns",
    [
        "DATE '2024-03-03' AS date, TIME '23:30' AS time",
        "'2024-03-03' AS order_date, '23:30:05' AS order_time",
        "TIMESTAMP '2024-03-03' AS date, '23:30' AS time",
        "TIMESTAMP '2024-03-03 23:30' AS date, TIME '01:00' AS time",
        "'2024-03-03 23:30:00 -0500' AS created_at",
        "'2024-03-03T23:30:00+09:00' AS created_at",
    ],
)
def test_weekday_and_hour_follow_the_clock_as_written(shop, columns):
    shop.connection.execute(f"CREATE TABLE sales AS SELECT 1 AS order_id, 'tea' AS item, {columns}")
    assert attributes(shop) == ["hour=23", "weekday=Sun"]


@pytest.mark.parametrize(
    "time", ["TIMESTAMPTZ '2024-07-01 03:30:00+00'", "'2024-07-01T03:30:00Z'", "'2024-07-01 12:30:00 +0900'"]
)
def test_a_zoned_time_follows_the_timezone(shop, time):
    shop.connection.execute(f"CREATE TABLE sales AS SELECT 1 AS order_id, 'tea' AS item, {time} AS date")
    assert attributes(shop, timezone="America/New_York") == ["hour=23", "weekday=Sun"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [({"attribute": "hour"}, "no time of day"), ({"timezone": "Europe/Pariss"}, 'Did you mean "Europe/Paris"')],
)
def test_a_clock_that_cannot_be_read_is_refused(shop, flags, message):
    shop.connection.execute("CREATE TABLE sales AS SELECT 1 AS order_id, 'tea' AS item, DATE '2024-03-03' AS date")
    with pytest.raises(InputError, match=re.escape(message)):
        shop.mine(**flags)


def test_a_label_names_the_item_itself(shop):
    rows = [
        (1, "M1", "Dairy", 7, "Milk", "Arla"),
        (1, "B1", "Bakery", 8, "Bagel", "Acme"),
        (2, "B2", "Bakery", 8, "Bun", "Acme"),
    ]
    shop.put(
        sales=pd.DataFrame(rows, columns=["order_id", "sku", "category_name", "category_id", "product_name", "brand"])
    )
    for item, labels in [
        ("category_name", {"Dairy", "Bakery"}),
        ("category_id", {"Dairy", "Bakery"}),
        ("brand", {"Arla", "Acme"}),
    ]:
        shop.mine(item=item)
        assert set(shop.items("label").values()) == labels
    shop.mine(item_map=pd.DataFrame({"sku": ["M1", "B1", "B2"], "to": ["Dairy", "Bakery", "Bakery"]}))
    assert shop.items("label") == {"Dairy": "Dairy", "Bakery": "Bakery"}
    shop.mine(item_map=pd.DataFrame({"was": ["M1", "B1"], "now": ["M9", "B2"]}))
    assert shop.items("label") == {"M9": "Milk", "B2": "Bun"}


@pytest.mark.parametrize(
    ("role", "names"),
    [
        ("price", ["sale_price", "Unit Price USD", "Net Price", "UNITPRICE", "selling-price"]),
        ("amount", ["tran_amount", "LineTotalGBP", "net sales", "Total"]),
        ("time", ["order_created_at", "order_ts", "trans_date", "TxnDateTime"]),
        ("customer", ["CUST_NO", "Buyer Email", "loyalty_card"]),
    ],
)
def test_names_are_matched_by_their_words(shop, role, names):
    for name in names:
        lines = sales(qty=lambda line: line.quantity, **{name: lambda line: getattr(line, role)})
        assert shop.db.inspect(lines).options[role] == name


@pytest.mark.parametrize("name", ["ship_date", "unit_cost", "order_total", "customer_category", "Total"])
def test_one_other_word_or_the_values_rule_a_name_out(shop, name):
    lines = sales(**{name: lambda line: line.time if "date" in name else line.order * 1.5})
    assert shop.db.inspect(lines).reading.columns[name] == "unused"


def test_a_price_that_grows_with_the_quantity_is_the_lines_value(shop):
    lines = sales(qty=lambda line: line.quantity, **{"Net Price": lambda line: line.amount})
    expected = sum(line.amount for line in sold_lines(60))
    assert shop.db.inspect(lines).revenue == pytest.approx(expected)
    assert shop.db.inspect(lines.assign(unit_price=lines["Net Price"] / lines.qty)[:5]).options["amount"] == "Net Price"


def test_the_lines_price_goes_before_the_catalogues(shop):
    products = pd.DataFrame({"sku": [f"P{number}" for number in range(11, 19)], "price": 99.0})
    shop.put(sales=sales(selling_price=lambda line: line.price), products=products)
    assert shop.db.inspect("sales").revenue == sum(line.price for line in sold_lines(60))


def test_the_customer_is_neither_the_cashier_nor_an_id_for_each_order(shop):
    lines = sales(customer_email=lambda line: f"c{line.customer}@example.com", user_id=lambda line: line.order % 3)
    assert shop.db.inspect(lines).options["customer"] == "customer_email"
    assert shop.db.inspect(lines.assign(customer_id=lines.order_id)).options["customer"] == "customer_email"
    assert shop.db.inspect(lines.drop(columns="customer_email")).customers is None


def test_columns_that_say_the_same_need_no_choice(shop):
    twins = {"order_no": lambda line: f"#{line.order}", "order_date": lambda line: line.time.date()}
    options = shop.db.inspect(sales(**twins, order_ts=lambda line: line.time)).options
    assert (options["basket"], options["time"]) == (["order_id"], "order_ts")


def test_a_control_must_belong_to_the_basket(shop):
    with pytest.raises(InputError, match='--control "on_promo" differs between the lines of most baskets'):
        shop.mine(sales(on_promo=lambda line: line.position == 0), control="on_promo")


def test_a_run_says_how_many_baskets_have_a_customer(shop):
    lines = sales(customer_id=lambda line: line.customer if line.order % 30 == 0 else None)
    assert shop.mine(lines, examine="promising").summary["baskets_with_customer"] == 2


def test_the_versions_of_a_customer_are_one(shop):
    versions = pd.DataFrame({"customer_key": range(82), "customer_id": [f"C{key // 2}" for key in range(82)]})
    shop.put(sales=sales(customer_key=lambda line: 2 * line.customer + line.order % 2), dim_customer=versions)
    assert shop.db.inspect("sales").customers == len({line.customer for line in sold_lines(60)})
