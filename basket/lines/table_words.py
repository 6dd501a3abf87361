"""The words in the names of related tables, and of the columns that describe a product."""

from __future__ import annotations


def _words(text: str, endings: str = "") -> set[str]:
    return {word + ending for word in text.split() for ending in ["", *endings.split()]}


# The last word of a related table's name, and what else it may be called without meaning something else.
TABLE_WORDS = {
    "products": _words("product item article sku good", "s") | _words("catalog catalogue"),
    "orders": _words("order invoice transaction receipt basket ticket sale", "s"),
}
TABLE_FILLERS = _words("dim fact fct d f t tbl stg raw master data dataset list header headers")
KEYS = _words("id code key entityid")

# The words that mark a column of a product as a level of categories, as perhaps one, or as none.
CATEGORY_WORDS = _words("category subcategory department subdepartment dept aisle commodity subcommodity")
GROUP_WORDS = _words("class subclass family subfamily group subgroup type section division segment level range line")
VARIANT_WORDS = _words("variant flavour flavor colour color size")
NAME_WORDS = (_words("name title label"), _words("description desc"))
OTHER_WORDS = _words(
    "brand manufacturer supplier vendor unit uom currency status active tax vat url image price cost weight country "
    "origin date at tags"
)
