"""The words in the names of related tables, and of the columns that describe a product."""

from __future__ import annotations

# The last word of a related table's name, and what else it may be called without meaning something else.
TABLE_WORDS = {
    "products": {w + s for w in ("product", "item", "article", "sku", "good") for s in ("", "s")}
    | {"catalog", "catalogue"},
    "orders": {
        w + s for w in ("order", "invoice", "transaction", "receipt", "basket", "ticket", "sale") for s in ("", "s")
    },
}
TABLE_FILLERS = set(
    ["dim", "fact", "fct", "d", "f", "t", "tbl", "stg", "raw", "master", "data", "dataset", "list", "header", "headers"]
)
KEYS = {"id", "code", "key", "entityid"}

# The words that mark a column of a product as a level of categories, as perhaps one, or as none.
CATEGORY_WORDS = set(
    ["category", "subcategory", "department", "subdepartment", "dept", "aisle", "commodity", "subcommodity"]
)
GROUP_WORDS = set(
    [
        "class",
        "subclass",
        "family",
        "subfamily",
        "group",
        "subgroup",
        "type",
        "section",
        "division",
        "segment",
        "level",
        "range",
        "line",
    ]
)
VARIANT_WORDS = set(["variant", "flavour", "flavor", "colour", "color", "size"])
NAME_WORDS = ({"name", "title", "label"}, {"description", "desc"})
OTHER_WORDS = set(
    [
        "brand",
        "manufacturer",
        "supplier",
        "vendor",
        "unit",
        "uom",
        "currency",
        "status",
        "active",
        "tax",
        "vat",
        "url",
        "image",
        "price",
        "cost",
        "weight",
        "country",
        "origin",
        "date",
        "at",
        "tags",
    ]
)
