"""What a column's name says about its values."""

from __future__ import annotations

import re
from itertools import groupby
from operator import itemgetter

from basket.lines.names import USUAL, rank_of
from basket.lines.words import plain_name

ID_ROLES = ("basket", "item", "label", "customer", "category", "store")
NUMBER_ROLES = ("quantity", "price", "amount")
_ITEM_HEADING = re.compile(r"(item|product|article|sku|itemlist|(item|product)(name|id)|column|col)s?\d*|v\d+")
_ID_WORD = re.compile(r"id|no|nr|number|key|code|sku|upc|ean|gtin|isbn|zip|zipcode|postcode|phone|ref|reference")


def folded(name: str) -> str:
    """The same for Order ID, order_id and ORDERID."""
    return plain_name(name) or name


def role_of(name: str) -> str | None:
    """The role of a conventional name. A weak name for a time, such as day, may as well hold numbers."""
    for role, tiers in USUAL.items():
        if rank_of(name, tiers[:1] if role == "time" else tiers) is not None:
            return role
    return None


def names_an_id(name: str) -> bool:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
    return role_of(name) in ID_ROLES or (bool(words) and _ID_WORD.fullmatch(words[-1]) is not None)


def names_items(name: str) -> bool:
    """Whether a name is one such as Item 1, V2 or products."""
    return _ITEM_HEADING.fullmatch(folded(name)) is not None


def numbered(names: list[str]) -> list[str]:
    """The longest series of two or more names such as Artikel 1, Artikel 2."""
    found = [(match[1], int(match[2]), name) for name in names if (match := re.fullmatch(r"(\D+)(\d+)", folded(name)))]
    of_stems = groupby(sorted(entry for entry in found if entry[1] <= len(names) + 1), itemgetter(0))
    longest = max(([name for *_, name in series] for _, series in of_stems), key=len, default=[])
    return longest if len(longest) > 1 else []


def names_a_basket(name: str) -> bool:
    return role_of(name) == "basket" or folded(name) == "id"
