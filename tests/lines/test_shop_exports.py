"""From the file that a shop system exports to rules and segments, with no flag."""

import csv
from collections import Counter, defaultdict
from itertools import permutations

import pytest

from tests.lines import shop_headers
from tests.lines.shops import sold_lines

LINES = sold_lines(120)


def is_cancelled(line):
    return line.order % 17 == 0


def discount(line):
    return 0.25 if line.product == 11 else 0


def shopify(line):
    of_order = {
        "Email": f"c{line.customer}@example.com",
        "Financial Status": "voided" if is_cancelled(line) else "paid",
        "Total": "99.00",
        "Created at": f"{line.time} -0500",
        "Id": 5_000_000 + line.order,
        "Location": line.store,
        "Source": "web" if line.order % 2 else "pos",
    }
    yield (of_order if line.position == 0 else {}) | {
        "Name": f"#{line.order}",
        "Lineitem quantity": line.quantity,
        "Lineitem name": line.name,
        "Lineitem price": f"{line.price:.2f}",
        "Lineitem sku": "" if line.product == 17 else f"S{line.product}",
        "Lineitem discount": discount(line),
    }


def square(line):
    if not is_cancelled(line):
        yield {
            "Date": line.time.date(),
            "Time": line.time.time(),
            "Time Zone": "Eastern Time (US & Canada)",
            "Category": "Shop",
            "Item": line.name,
            "Qty": line.quantity,
            "Price Point Name": "Regular",
            "Gross Sales": f"${line.amount:.2f}",
            "Discounts": f"-${discount(line):.2f}",
            "Net Sales": f"${line.amount - discount(line):.2f}",
            "Transaction ID": f"tX{line.order}eV",
            "Payment ID": f"pY{line.order}",
            "Event Type": "Payment",
            "Location": line.store,
            "Customer ID": f"C{line.customer}",
            "Count": line.quantity,
        }


def woocommerce(line):
    refunded = line.product == 12
    yield {
        "order_id": line.order,
        "order_number": f"W{line.order}",
        "order_date": line.time,
        "status": "failed" if is_cancelled(line) else "completed",
        "order_total": "99.00",
        "transaction_id": f"ch_{line.order}",
        "customer_id": line.customer if line.customer % 2 else 0,
        "billing_email": f"c{line.customer}@example.com",
        "item_id": line.order * 10 + line.position,
        "item_product_id": line.product,
        "item_name": line.name,
        "item_sku": "" if line.product == 17 else f"S{line.product}",
        "item_quantity": line.quantity + refunded,
        "item_subtotal": line.amount + refunded * line.price,
        "item_total": line.amount + refunded * line.price - discount(line),
        "item_refunded_qty": -int(refunded),
    }


def amazon(line):
    if not is_cancelled(line):
        yield {
            "order-id": f"111-{line.order}-7654321",
            "order-item-id": line.order * 10 + line.position,
            "purchase-date": f"{line.time.isoformat()}-08:00",
            "payments-date": "2025-01-01T00:00:00-08:00",
            "buyer-email": f"c{line.customer}@example.com",
            "sku": f"S{line.product}",
            "product-name": line.name,
            "quantity-purchased": line.quantity,
            "item-price": line.amount - discount(line),
            "sales-channel": "Amazon.com",
        }


def magento(line):
    row = {
        "item_id": line.order * 100 + line.position,
        "order_id": line.order,
        "store_id": 1,
        "created_at": line.time,
        "updated_at": "2025-01-01 00:00:00",
        "product_id": line.product,
        "sku": f"S{line.product}",
        "name": line.name,
        "qty_ordered": f"{line.quantity:.4f}",
        "qty_canceled": line.quantity * is_cancelled(line),
        "price": line.price,
        "discount_amount": discount(line),
        "row_total": line.amount,
        "customer_email": f"c{line.customer}@example.com",
    }
    yield row
    if line.product == 13:
        part = {"item_id": row["item_id"] + 50, "parent_item_id": row["item_id"], "sku": "part", "name": "Part"}
        yield row | part | {"price": 0, "row_total": 0}


def load(shop, folder, header, rows_of):
    file = folder / "orders.csv"
    with file.open("w", newline="") as text:
        writer = csv.DictWriter(text, header.split(","))
        writer.writeheader()
        writer.writerows(row for line in LINES for row in rows_of(line))
    shop.db.load(file, "sales")


@pytest.mark.parametrize(
    ("header", "rows_of"),
    [
        (shop_headers.SHOPIFY, shopify),
        (shop_headers.SQUARE, square),
        (shop_headers.WOOCOMMERCE, woocommerce),
        (shop_headers.AMAZON, amazon),
        (shop_headers.MAGENTO, magento),
    ],
    ids=["Shopify", "Square", "WooCommerce", "Amazon", "Magento"],
)
@pytest.mark.slow
def test_an_export_gives_rules_money_customers_and_times(shop, tmp_path, header, rows_of):
    sold = [line for line in LINES if not is_cancelled(line)]
    baskets, spend = defaultdict(set), Counter()
    for line in sold:
        baskets[line.order].add(line.name)
        spend[line.customer] += line.amount - discount(line)
    load(shop, tmp_path, header, rows_of)

    run = shop.db.mine("sales", name="run")
    assert run.summary["baskets"] == len(baskets)
    assert run.summary["money"]["revenue"] == pytest.approx(spend.total())
    pairs = Counter(pair for basket in baskets.values() for pair in permutations(basket, 2))
    found = {(*lhs, *rhs): count for _, _, lhs, rhs, count, *_ in shop.rules() if len(lhs) == 1}
    assert ("Scones", "Plum jam") in found
    assert found.items() <= pairs.items()

    shop.db.segment("sales", name="customers", k=2)
    values = shop.rows("SELECT value FROM mined.segment_features WHERE name = 'customers' AND feature = 'spend'")
    assert sorted(value for (value,) in values) == pytest.approx(sorted(spend.values()))

    shop.mine(attribute="hour")
    hours = Counter(f"hour={time:%H}" for _, time in {(line.order, line.time) for line in sold})
    assert {item: count for item, count in shop.items().items() if "=" in item} == hours


def test_a_condition_on_a_shopify_order_keeps_all_its_lines(shop, tmp_path):
    load(shop, tmp_path, shop_headers.SHOPIFY, shopify)
    assert shop.mine(where="Source = 'web'").summary["lines"] == sum(line.order % 2 for line in LINES)
