"""The names that shops give to the columns of order lines: usual ones, and the headers of well-known exports."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass


def _names(stems: str, endings: str = "") -> set[str]:
    return {stem + ending for stem in stems.split() for ending in ["", *endings.split()]}


_ID = "id no nr num number key code"
_ITEM_NAMES = _names("description itemdescription productdescription itemname productname articlename label")

# For each role, its conventional names. A later set counts only where no column is in an earlier one.
CONVENTIONAL: dict[str, list[set[str]]] = {
    "basket": [_names("basket invoice order transaction receipt ticket cart bill txn trans tid", _ID)],
    "item": [_names("item product article sku stockcode upc ean gtin barcode", _ID), _ITEM_NAMES],
    "label": [_ITEM_NAMES, _names("name title")],
    "quantity": [_names("quantity qty units unitssold quantitysold quantityordered orderqty orderquantity")],
    "price": [_names("price unitprice itemprice priceeach priceperunit")],
    "amount": [_names("amount lineamount linetotal netamount revenue salesamount salesvalue")],
    "customer": [_names("customer client member user shopper household cust", _ID), _names("customername")],
    "time": [
        _names("invoice order transaction sale purchase receipt", "date time datetime timestamp")
        - _names("invoice order transaction sale purchase receipt")
        | _names("date datetime timestamp orderedat soldat purchasedat"),
        _names("createdat time day"),
    ],
    "category": [_names("category productcategory itemcategory", "name id"), _names("department")],
    "store": [_names("store shop branch outlet till register", _ID)],
}


@dataclass(frozen=True)
class ShopExport:
    """The order export of a shop system, with a row for each line of an order."""

    shop: str
    marks: tuple[str, ...]  # headers that together tell it from any other table
    headers: Mapping[str, tuple[str, ...]]  # for each role, the best first


SHOP_EXPORTS = (
    # Orders > Export. "Id" and most other values of an order stand only on its first line.
    ShopExport(
        "Shopify",
        marks=("Name", "Lineitem name"),
        headers={
            "basket": ("Name",),
            "item": ("Lineitem sku", "Lineitem name"),
            "label": ("Lineitem name",),
            "quantity": ("Lineitem quantity",),
            "price": ("Lineitem price",),
            "customer": ("Email",),
            "time": ("Created at",),
            "store": ("Location",),
        },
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
            "amount": ("Net Sales",),
            "customer": ("Customer ID", "Customer Name"),
            "time": ("Date",),
            "category": ("Category",),
            "store": ("Location",),
        },
    ),
    # Customer / Order / Coupon Export, one row per item. "item_id" numbers the lines, and a guest is customer 0.
    ShopExport(
        "WooCommerce",
        marks=("order_id", "item_name", "item_quantity", "item_total"),
        headers={
            "basket": ("order_id",),
            "item": ("item_sku", "item_name"),
            "label": ("item_name",),
            "quantity": ("item_quantity",),
            "amount": ("item_total",),
            "customer": ("billing_email", "customer_email", "customer_id"),
            "time": ("order_date", "date"),
        },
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
            "price": ("base_price", "price"),
            "amount": ("base_row_total", "row_total"),
            "customer": ("customer_email", "customer_id"),
            "time": ("created_at",),
            "store": ("store_id",),
        },
    ),
)


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def is_conventional(name: str, role: str) -> bool:
    return any(plain_name(name) in names for names in CONVENTIONAL[role])


def shop_export(columns: Iterable[str]) -> ShopExport | None:
    """The well-known export that has these columns."""
    present = set(map(plain_name, columns))
    return next((export for export in SHOP_EXPORTS if present.issuperset(map(plain_name, export.marks))), None)


def export_roles(columns: Iterable[str]) -> dict[str, str]:
    """The role of each column that a well-known export gives one; empty for any other table."""
    by_plain_name = {plain_name(column): column for column in columns}
    export = shop_export(by_plain_name)
    return {
        by_plain_name[plain_name(header)]: role
        for role, headers in (export.headers.items() if export else ())
        for header in headers
        if plain_name(header) in by_plain_name
    }


def ranked_candidates(role: str, columns: Iterable[str]) -> list[list[str]]:
    """The columns whose names fit a role, in groups that fit equally well, the best first."""
    columns = list(columns)

    def fitting(tiers: Iterable[set[str]]) -> list[list[str]]:
        groups = ([column for column in columns if plain_name(column) in names] for names in tiers)
        return [group for group in groups if group]

    export = shop_export(columns)
    if export is not None and role in export.headers:
        own = fitting({plain_name(header)} for header in export.headers[role])
        if own or not export.headers[role]:
            return own
    return fitting(CONVENTIONAL[role])


def candidates(role: str, columns: Iterable[str]) -> list[str]:
    """The columns whose names fit a role best. Pass all the table's columns, since together they tell an export."""
    return next(iter(ranked_candidates(role, columns)), [])
