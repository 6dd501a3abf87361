"""The order exports of five shop systems, with their spellings of money and dates, load and reload."""

import csv
import io
from datetime import UTC, datetime

import pytest

import basket
from tests.lines import shop_headers

PRICES = {"Tea": 1250.5, "Jam": 2.25}


def shopify(order, item, time, is_first, status):
    of_order = {"Id": 5_000_000_000_000 + order, "Financial Status": status, "Total": "1252.75", "Location": "Web"}
    line = {"Name": f"#{order}", "Email": f"c{order % 3}@example.com", "Created at": f"{time} -0500"}
    line |= {"Lineitem quantity": 1, "Lineitem name": item, "Lineitem price": f"{PRICES[item]:.2f}"}
    return line | (of_order | {"Paid at": f"{time} -0500" * (status == "paid")} if is_first else {})


def square(order, item, time, is_first, status):
    money = {"Gross Sales": f"${PRICES[item]:,.2f}", "Discounts": "-$0.00", "Net Sales": f"${PRICES[item]:,.2f}"}
    when = {"Date": f"{time:%m/%d/%Y}", "Time": f"{time:%H:%M:%S}", "Time Zone": "Eastern Time (US & Canada)"}
    return money | when | {"Transaction ID": f"Zx{order}", "Item": item, "Qty": "1.0", "Notes": status}


def woocommerce(order, item, time, is_first, status):
    line = {"item_id": 2 * order + is_first, "item_name": item, "item_quantity": 1, "item_total": PRICES[item]}
    return line | {"order_id": order, "order_number": order, "order_date": time, "status": status, "customer_id": 0}


def amazon(order, item, time, is_first, status):
    line = {"sku": item, "product-name": item, "quantity": 1, "quantity-purchased": 1, "item-price": PRICES[item]}
    of_order = {"purchase-date": f"{time:%Y-%m-%dT%H:%M:%S}+00:00", "order-status": status, "buyer-name": status}
    return line | of_order | dict.fromkeys(["order-id", "amazon-order-id"], f"111-0000000-{order:07}")


def magento(order, item, time, is_first, status):
    line = {"item_id": 2 * order + is_first, "sku": item, "name": item, "qty_ordered": "1.0000", "description": status}
    money = dict.fromkeys(["price", "row_total"], f"{PRICES[item]:.4f}")
    return line | money | {"order_id": order, "store_id": 1, "created_at": time}


def export(header, line_of, orders, status):
    text = io.StringIO()
    writer = csv.DictWriter(
        text, header.split(","), extrasaction="ignore", delimiter="\t" if line_of is amazon else ","
    )
    writer.writeheader()
    for order in orders:
        time = datetime(2024, 3, 29 - order, 23, 30)
        writer.writerows(line_of(order, item, time, item == "Tea", status) for item in PRICES)
    return text.getvalue()


@pytest.mark.parametrize(
    ("header", "line_of", "money", "time"),
    [
        (shop_headers.SHOPIFY, shopify, '"Lineitem price"', '"Created at"'),
        (shop_headers.SQUARE, square, '"Net Sales"', '"Date" + "Time"'),
        (shop_headers.WOOCOMMERCE, woocommerce, "item_total", "order_date"),
        (shop_headers.AMAZON, amazon, '"item-price"', '"purchase-date"'),
        (shop_headers.AMAZON_ALL_ORDERS, amazon, '"item-price"', '"purchase-date"'),
        (shop_headers.MAGENTO, magento, "row_total", "created_at"),
    ],
    ids=["Shopify", "Square", "WooCommerce", "Amazon", "Amazon, all orders", "Magento"],
)
def test_overlapping_exports_with_a_new_status(shop, header, line_of, money, time):
    shop.night({"1.csv": export(header, line_of, range(10, 22), "pending")})
    summary = shop.night({"2.csv": export(header, line_of, range(19, 27), "paid")})
    assert (summary.baskets_updated, summary.table_rows) == (3, 34)
    first = datetime(2024, 3, 3, 23, 30, tzinfo=UTC if line_of is amazon else None)
    assert shop.rows(f"SELECT sum({money}), min({time}) FROM sales") == [(17 * sum(PRICES.values()), first)]
    run = basket.connect(shop.connection).mine(table="sales", min_count=2)
    # Nine orders are still pending. At Shopify they may be paid on delivery; elsewhere they are not yet sold.
    is_unpaid = line_of is woocommerce or header == shop_headers.AMAZON_ALL_ORDERS
    assert run.summary["baskets"] == (8 if is_unpaid else 17)


def test_a_mostly_blank_column_is_not_the_key(shop):
    header = "id,receipt_number,item\n"
    shop.night({"1.csv": header + "1,,tea\n1,,jam\n2,R1,tea\n"})
    assert shop.night({"2.csv": header + "1,,tea\n1,,jam\n3,,tea\n"}).baskets_skipped == 3
    assert len(shop.rows()) == 4
