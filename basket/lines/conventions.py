"""The names that shops give to the columns of order lines: usual ones, and the headers of well-known exports."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field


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
    "store": [_names("store shop branch outlet", _ID), _names("till register", _ID)],
}

# Names that often mean something else. They count after the conventional ones, if the values fit the role.
POSSIBLE: dict[str, list[set[str]]] = {
    "amount": [
        _names("sales netsales salesamt linevalue rowtotal itemtotal lineprice extendedprice"),
        _names("grosssales totalsales totalprice totalamount"),
    ],
    "customer": [_names("customeremail buyeremail billingemail"), _names("email")],
    "time": [_names("placedat createdon datecreated salesdate")],
    "store": [
        _names("storename shopname branchname outletname"),
        _names("location site", "id code name"),
        _names("country", "code"),
    ],
}

# Columns that name or reach a person, though they need not be the customer's id.
PERSON_NAMES = (
    _names("buyer payer recipient contact person guest account company card loyaltycard", f"{_ID} name")
    | _names("customer client member user shopper household billing shipping", "name phone address")
    | _names("name firstname lastname fullname givenname familyname surname phone telephone mobile address")
) - _names("billing shipping")
TIME_OF_DAY = _names("time timeofday invoicetime ordertime transactiontime saletime purchasetime receipttime")
# The value of a whole order, in a table with a row for each. What was paid for the goods comes first.
ORDER_VALUE = [
    _names("subtotal ordersubtotal", "amount price"),
    _names("total ordertotal grandtotal ordervalue orderamount totalamount totalprice totalspend spend value"),
]
ITEM_LISTS = _names("items products articles skus itemids productids basket cart")


@dataclass(frozen=True)
class ShopExport:
    """The order export of a shop system, with a row for each line of an order."""

    shop: str
    marks: tuple[str, ...]  # headers that together tell it from any other table
    headers: Mapping[str, tuple[str, ...]]  # for each role, the best first
    discount: str | None = None  # of the whole line, where the price or amount is before it
    returned: tuple[str, ...] = ()  # units of the line that were refunded or cancelled later
    void: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # values that undo an order; () is any value
    part_of: str | None = None  # filled on a line that only details another
    guest: str | None = None  # the customer id of everyone without an account
    line_prefix: str | None = None  # if set, a column without it may be filled on an order's first line alone
    in_utc: bool = False  # whether times without a zone are in UTC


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
            "amount": (),
            "customer": ("Email",),
            "time": ("Created at",),
            "store": ("Location",),
        },
        discount="Lineitem discount",
        void={"Financial Status": ("voided", "refunded", "expired"), "Cancelled at": (), "Canceled at": ()},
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
        returned=("item_refunded_qty",),
        void={"status": ("cancelled", "failed", "refunded", "wc-cancelled", "wc-failed", "wc-refunded")},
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
            discount="item-promotion-discount",
            void={"order-status": ("cancelled",), "item-status": ("cancelled",)},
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
        discount="discount_amount",
        returned=("qty_refunded", "qty_canceled"),
        part_of="parent_item_id",
        in_utc=True,
    ),
)


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def words_of(name: str) -> list[str]:
    """The same for Product ID, product_id and productId."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def has_word(name: str, words: set[str]) -> bool:
    """Also where the words of the name run together, as in PRODUCTCATEGORY."""
    return not words.isdisjoint([*words_of(name), re.sub("^(product|item)|(name|id)$", "", plain_name(name))])


def stem_of(name: str) -> str:
    """The same for category_id and category_name."""
    return re.sub(f"(?<=.)({'|'.join(_ID.split())}|name|description|desc)$", "", plain_name(name))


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


def name_tiers(role: str, columns: Iterable[str]) -> list[set[str]]:
    """The plain names that fit a role in a table with these columns, in sets that fit equally well, the best first."""
    present = set(map(plain_name, columns))
    export = shop_export(present)
    if export is not None and role in export.headers:
        own = [{plain_name(header)} for header in export.headers[role]]
        if not own or any(names & present for names in own):
            return own
    return CONVENTIONAL[role] + POSSIBLE.get(role, [])


def candidates(role: str, columns: Iterable[str]) -> list[str]:
    """The columns whose names fit a role best. Pass all the table's columns, since together they tell an export."""
    columns = list(columns)
    groups = ([column for column in columns if plain_name(column) in names] for names in name_tiers(role, columns))
    return next(filter(None, groups), [])
