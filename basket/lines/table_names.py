"""What the names of tables and keys say, whatever their style, and how far two of them agree."""

from __future__ import annotations

import re
from collections.abc import Collection
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from basket.lines import table_words as known
from basket.lines.words import plain_name, words_of


class Agreement(IntEnum):
    """Between the names on the two sides of a join."""

    FULL = 0  # product_id and products.id; order_number and orders.number
    THING = 1  # order_number and orders.id: the same thing, perhaps numbered in another way
    NONE = 2  # product_id and articles.id


class KeyName(NamedTuple):
    """SalesOrderID is the thing (sale, order) in the form id. A bare `id` has no thing, and a bare `order` no form."""

    thing: tuple[str, ...]
    form: str | None


def _singular(word: str) -> str:
    """One form for both numbers, which need not be English."""
    word = re.sub(r"(?<=..)ies?$", "y", re.sub(r"(ss|sh|ch|x)es?$", r"\1", word))
    word = word if word == "pos" else re.sub(r"(?<=.[^s])s$", "", word)
    return known.ABBREVIATIONS.get(word, word)


_VOCABULARY = {
    *(noun for nouns in known.NOUNS.values() for noun in nouns),
    *known.FILLERS | known.SHOP_WORDS | known.LINE_WORDS | known.STAGING | known.COPIES | known.ASIDES,
    *known.KEY_FORMS.keys() | known.PRODUCT_CODES | known.NATURAL | known.DESCRIBING | known.ORDER_FACTS,
}


@cache
def _known_words(text: str) -> tuple[str, ...] | None:
    """The words that run together in SALESORDERID."""
    if not text:
        return ()
    for end in range(len(text), 1, -1):
        if (word := _singular(text[:end])) in _VOCABULARY and (rest := _known_words(text[end:])) is not None:
            return word, *rest
    return None


def _split(word: str) -> tuple[str, ...]:
    """Also where the start is unknown, as in wporderitems and pizzaid."""
    if whole := _known_words(word):
        return whole
    word = re.sub("^(dim|tbl)(?=....)", "", word)
    for start in range(2, len(word) - 1):
        is_enough = len(word) - start >= 4 or (start >= 4 and word[start:] in ("id", "key"))
        if is_enough and (rest := _known_words(word[start:])):
            return _singular(word[:start]), *rest
    return (_singular(word),)


@cache
def terms(name: str) -> tuple[str, ...]:
    """The words of a name, in the singular, without single letters such as the l of l_orderkey."""
    return tuple(term for word in words_of(name) for term in _split(word) if len(term) > 1 or term.isdigit())


def says(name: str, words: Collection[str]) -> bool:
    """Whether the name has one of these words, in either number."""
    return any(word in words for word in (*terms(name), *words_of(name)))


def key_name(column: str) -> KeyName:
    words = tuple(word for word in terms(column) if word not in known.FILLERS)
    if words and words[0] in ("id", "fk", "pk") and len(words) > 1:  # id_product, fk_order_id
        words = words[1:] if words[-1] in known.KEY_FORMS else (*words[1:], "id")
    form = known.KEY_FORMS.get(words[-1]) if words else None
    thing = words[:-1] if form else words
    if thing and thing[-1] in known.NATURAL:
        return KeyName(thing[:-1], "code")
    if thing and thing[-1] in known.PRODUCT_CODES and form not in ("id", "key", "name"):
        return KeyName(thing, "code")
    return KeyName(thing, form)


def is_product_code(thing: tuple[str, ...]) -> bool:
    return bool(thing) and thing[-1] in known.PRODUCT_CODES


class Naming:
    """Reads names as they are meant beside one table. Beside olist_order_items, "olist" says nothing."""

    def __init__(self, lines: str) -> None:
        self._own = terms(lines)
        self._spare = {*self._own, *known.SHOP_WORDS} - known.LINE_WORDS
        self._marks = set(self._own) - known.LINE_WORDS - known.NOUNS["orders"] - known.NOUNS["products"]

    def thing_in(self, table: str) -> tuple[str, ...]:
        """What a row of the table is: (product,) for stg_products, and for products_eu beside sales_eu."""
        words = [word for word in terms(table) if word not in known.FILLERS | known.STAGING]
        while len(words) > 1 and (words[-1] in self._marks or words[-1] == "catalog"):
            words.pop()
        return tuple(words)

    def is_staging(self, table: str) -> bool:
        return not known.STAGING.isdisjoint(set(terms(table)) - set(self._own))

    def is_aside(self, table: str, kind: str) -> bool:
        """Whether the table is a copy, or holds something else about a product or an order."""
        words = set(terms(table)) - set(self._own) - known.NOUNS[kind]
        return any(word in known.COPIES | known.ASIDES or (word.isdigit() and len(word) > 3) for word in words)

    def closeness(self, table: str) -> int:
        """Beside eu_sales, eu_products is closer than products; beside sales_order_lines, sales_orders than orders."""
        words = set(terms(table)) - {*self.thing_in(table)[-1:]} - known.FILLERS
        return len(words & set(self._own))

    def same(self, one: tuple[str, ...], other: tuple[str, ...], kind: str) -> bool:
        """Whether two things are one: an order and a sales order, but not an order and a work order."""
        if not one or not other:
            return False
        spare = self._spare | known.NOUNS["products"] if kind == "categories" else self._spare
        if kind == "products" and is_product_code(one) != is_product_code(other):
            return self.is_a(other if is_product_code(one) else one, known.NOUNS[kind] - known.HOMONYMS.keys())
        shorter, longer = sorted(map("".join, (one, other)), key=len)
        is_plural = longer in (shorter + ending for ending in ("", "e", "en", "n"))  # also Spanish, German and Dutch
        return is_plural or (one[-1] == other[-1] and set(one) ^ set(other) <= spare)

    def is_a(self, thing: tuple[str, ...], nouns: Collection[str]) -> bool:
        return bool(thing) and thing[-1] in nouns and set(thing[:-1]) <= self._spare

    def refers_to(self, column: str, kind: str) -> bool:
        """Whether the name is that of a key of such a table."""
        thing, form = key_name(column)
        if not thing or form == "name":
            return False
        if kind == "categories":
            return thing[-1] in known.NOUNS[kind] and (known.OTHER_OWNERS | known.OTHER_WORDS).isdisjoint(thing)
        if kind == "products" and not known.NOUNS["orders"].isdisjoint(thing):  # order_item_id numbers the lines
            return False
        return self.is_a(thing, known.NOUNS[kind] | (known.PRODUCT_CODES if kind == "products" else set()))

    def is_key_of(self, column: str, table: str, kind: str) -> bool:
        """Whether the name says that the column identifies the table's rows."""
        thing, form = key_name(column)
        if not thing:
            return form is not None
        return self.same(thing, self.thing_in(table), kind) or (kind != "categories" and self.refers_to(column, kind))

    def agreement(self, link: str, table: str, key: str, kind: str) -> Agreement | None:
        """None where nothing suggests that `key` is a key."""
        own, other, held = key_name(link), key_name(key), self.thing_in(table)
        if own.thing and (plain_name(link) == plain_name(key) or own == other):
            return Agreement.FULL
        if not self.is_key_of(key, table, kind) or (other.form == "name" and own.form not in (None, "name")):
            return None
        both_codes = kind == "products" and {own.form, other.form} <= {"code", "number"}
        is_code = both_codes and (is_product_code(own.thing) or is_product_code(other.thing))
        # Beside order_id, an orders.invoice_id is another thing's key.
        if not (is_code or self.same(own.thing, other.thing or held, kind)):
            return Agreement.NONE
        is_same_form = own.form in (None, other.form) or both_codes or (own.form, other.form) == ("key", "id")
        return Agreement.FULL if is_same_form else Agreement.THING
