"""The order exports of well-known shop systems: which header has which role."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from basket.lines.words import plain_name


@dataclass(frozen=True)
class ShopExport:
    """An export with a row for each line of an order. A role that it leaves out is found as in any table."""

    shop: str
    marks: tuple[str, ...]  # headers that together tell it from any other table
    headers: Mapping[str, tuple[str, ...]]  # for each role, the best first
    discounts: Mapping[str, str] = field(default_factory=dict)  # headers, each with its kind
    refunds: Mapping[str, str] = field(default_factory=dict)
    sold: tuple[str, ...] = ()  # statuses that this system counts as sales, though others may not
    subtotal: str | None = None  # of the order, after all discounts on its goods
    base_amount: str | None = None  # in the shop's currency, where the lines do not name theirs
    part_of: str | None = None  # filled on a line that only details another
    no_code: str | None = None  # the code of every product that has none
    guest: str | None = None  # the customer id of everyone without an account
    line_prefix: str | None = None  # if set, a column without it may be filled on an order's first line alone
    in_utc: bool = False  # whether times without a zone are in UTC


SHOP_EXPORTS = (
    # Orders > Export. "Id" and most other values of an order stand only on its first line. "Discount Amount" includes
    # the lines' discounts, and any on shipping. An order that is paid on delivery is pending until then.
    ShopExport(
        "Shopify",
        marks=("Name", "Lineitem name"),
        headers={
            "basket": ("Name",),
            "item": ("Lineitem sku", "Lineitem name"),
            "label": ("Lineitem name",),
            "quantity": ("Lineitem quantity",),
            "price": ("Lineitem price",),
            "amount": (),
            "customer": ("Email",),
            "time": ("Created at",),
            "store": ("Location",),
        },
        discounts={"Lineitem discount": "line", "Discount Amount": "order"},
        refunds={"Refunded Amount": "order"},
        sold=("pending", "unpaid", "due"),
        subtotal="Subtotal",
        line_prefix="Lineitem",
    ),
    # The item details of the transactions. "Net Sales" is after discounts and before tax.
    ShopExport(
        "Square",
        marks=("Transaction ID", "Item", "Qty", "Net Sales"),
        headers={
            "basket": ("Transaction ID",),
            "item": ("Item",),
            "label": (),
            "quantity": ("Qty",),
            "price": (),
            "amount": ("Net Sales",),
            "customer": ("Customer ID", "Customer Name"),
            "time": ("Date",),
            "category": ("Category",),
            "store": ("Location",),
        },
    ),
    # Customer / Order / Coupon Export, one row per item. "item_id" numbers the lines; "item_total" is after discounts.
    ShopExport(
        "WooCommerce",
        marks=("order_id", "item_name", "item_quantity", "item_total"),
        headers={
            "basket": ("order_id",),
            "item": ("item_sku", "item_name"),
            "label": ("item_name",),
            "quantity": ("item_quantity",),
            "price": (),
            "amount": ("item_total",),
            "customer": ("billing_email", "customer_email", "customer_id"),
            "time": ("order_date", "date"),
        },
        refunds={"item_refunded": "line", "item_refunded_qty": "units"},
        sold=("on-hold", "wc-on-hold"),
        no_code="unknown_product",
        guest="0",
    ),
    # The order report and the report of all orders. "item-price" is the price of all units of the line.
    *(
        ShopExport(
            "Amazon",
            marks=(order, "purchase-date", "sku", quantity),
            headers={
                "basket": (order,),
                "item": ("sku",),
                "label": ("product-name",),
                "quantity": (quantity,),
                "price": (),
                "amount": ("item-price",),
                "customer": ("buyer-email",),
                "time": ("purchase-date",),
                "store": ("sales-channel",),
            },
            discounts={"item-promotion-discount": "line"},
            sold=("shipping",),
        )
        for order, quantity in [("order-id", "quantity-purchased"), ("amazon-order-id", "quantity")]
    ),
    # The table sales_order_item, alone or joined to sales_order. "item_id" numbers the lines.
    ShopExport(
        "Magento",
        marks=("sku", "qty_ordered"),
        headers={
            "basket": ("order_id", "increment_id"),
            "item": ("sku",),
            "label": ("name",),
            "quantity": ("qty_ordered",),
            "price": ("price", "base_price"),
            "amount": ("row_total", "base_row_total"),
            "customer": ("customer_email", "customer_id"),
            "time": ("created_at",),
            "store": ("store_id",),
        },
        discounts={"discount_amount": "line"},
        refunds={"qty_refunded": "units", "qty_canceled": "units"},
        sold=("new", "holded"),
        base_amount="base_row_total",
        part_of="parent_item_id",
        in_utc=True,
    ),
)


def shop_export(columns: Iterable[str]) -> ShopExport | None:
    """The well-known export that has these columns."""
    present = set(map(plain_name, columns))
    return next((export for export in SHOP_EXPORTS if present.issuperset(map(plain_name, export.marks))), None)
