"""Which of a table's columns are named for a role: by a well-known export's headers, or else by their words."""

from __future__ import annotations

from collections.abc import Iterable

from basket.lines.names import POSSIBLE, USUAL, is_conventional, rank_of
from basket.lines.shop_exports import shop_export
from basket.lines.words import has_word, plain_name, stem_of, words_of

__all__ = ["has_word", "is_conventional", "plain_name", "stem_of", "words_of"]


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

# Columns that name or reach a person, though they need not be the customer's id.
PERSON_NAMES = (
    _names("buyer payer recipient contact person guest account company card loyaltycard", f"{_ID} name")
    | _names("customer client member user shopper household billing shipping", "name phone address")
    | _names("name firstname lastname fullname givenname familyname surname phone telephone mobile address")
) - _names("billing shipping")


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


def name_ranks(role: str, columns: Iterable[str]) -> dict[str, int]:
    """The columns whose names fit a role, 0 the best. Pass all of a table's, since together they tell an export."""
    columns = list(columns)
    export = shop_export(columns)
    if export is not None and role in export.headers:
        headers = list(map(plain_name, export.headers[role]))
        own = {column: headers.index(plain_name(column)) for column in columns if plain_name(column) in headers}
        if own or not headers:
            return own
    ranks = {column: rank_of(column, USUAL[role] + POSSIBLE.get(role, [])) for column in columns}
    return {column: rank for column, rank in ranks.items() if rank is not None}


def candidates(role: str, columns: Iterable[str]) -> list[str]:
    """The columns whose names fit a role best."""
    ranks = name_ranks(role, columns)
    return [column for column, rank in ranks.items() if rank == min(ranks.values())]
