"""The names that shops usually give to the columns of order lines."""

from __future__ import annotations

import re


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


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def is_conventional(name: str, role: str) -> bool:
    return any(plain_name(name) in names for names in CONVENTIONAL[role])
