"""Finds the products whose code or label points to a person, such as "Delivery to Ann Lee" or DEL-C1017."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Any

from basket.db.database import Column, Database
from basket.db.templates import Query, all_rows, bracketed, render
from basket.lines.lines import Lines
from basket.lines.profile import SAMPLED_ROWS, in_baskets
from basket.lines.subjects import MANY_CUSTOMERS, subject_of
from basket.lines.tables import Source, at_home, snapshot

MOST_PEOPLE = 50_000  # whose names are looked for in every product, and not just in those that they alone bought
LEAST_LETTERS = 5  # a shorter name, such as B12, is in products' names by chance
LEAST_VALUES = 10  # of a column that may hold people, though its name does not say so
REGULAR_LINES = 5
LEAST_BASKETS = 10  # with several lines, to show that a column has one value for each order


def naming_texts(database: Database, source: Source, lines: Lines) -> set[str]:
    """The codes and labels that contain a customer's id, or a value of a column that names people or addresses."""
    roles = lines.roles
    taken = {column.name for column in roles.columns() if column not in (roles.customer, roles.store)}
    products = source.joined("products")
    free = [c for c in source.columns if c.name not in taken and not (products and c in products.columns)]
    customer = roles.customer and roles.customer.name
    people = [c for c in free if c.name == customer or (c.family == "text" and subject_of(c.name, "label") == "person")]
    unknown = [c for c in free if c not in people and c.family == "text" and subject_of(c.name, "label") != "product"]
    found = _of_one_holder(database, source, lines, people, _of_orders(database, source, lines, unknown))
    if roles.customer and roles.label in source.own_columns:
        query = render("lines/named_items:regulars", lines=lines.relation, least=REGULAR_LINES, many=MANY_CUSTOMERS)
        found |= {row["label"] for row in database.rows(query)}
    if people:
        relation, people = source.with_joins_for(people).relation, [at_home(database, source, c) for c in people]
        rows = _read(
            database, source, render("lines/named_items:people", relation=relation, columns=people, most=MOST_PEOPLE)
        )
        if names := _Phrases({value for row in rows for value in row.values() if value}):
            query = render("lines/named_items:texts", lines=lines.relation, roles=roles, labels=lines.labels)
            found |= {row["text"] for row in database.rows(query) if names.are_in(row["text"])}
    return found


def _of_orders(database: Database, source: Source, lines: Lines, columns: list[Column]) -> list[Column]:
    """Those that have one value for each order, as a buyer has and a brand has not."""
    key = [column for column in lines.roles.basket if column in source.columns]
    if not (key and columns):
        return []
    rows = source.with_joins_for(key + columns)
    first = render("lines/profile:first_rows", relation=rows.relation, columns=key + columns, limit=SAMPLED_ROWS)
    sample = snapshot(database, replace(rows, relation=bracketed(first), stable=False), key + columns).relation
    return [
        column
        for column, held in in_baskets(database, sample, key, columns).items()
        if held.with_several >= LEAST_BASKETS and 50 * held.varying <= held.with_several and held.values >= LEAST_VALUES
    ]


def _of_one_holder(
    database: Database, source: Source, lines: Lines, people: list[Column], unknown: list[Column]
) -> set[str]:
    """Where all lines of a product have the value that it contains, even a number or a single word is no chance."""
    texts = [text for role in (lines.roles.item, lines.roles.label) if role and (text := source.find(role.name))]
    if not texts or not (columns := people + unknown):
        return set()
    relation = source.with_joins_for(texts + columns).relation
    named = {"texts": texts, "columns": columns}
    read = {name: [at_home(database, source, column) for column in own] for name, own in named.items()}
    found = set[str]()
    for row in _read(database, source, render("lines/named_items:holders", relation=relation, **read)):
        own, holders = list(row.values())[: len(texts)], list(row.values())[len(texts) :]
        for column, holder in zip(columns, holders, strict=True):
            words = _words(holder or "")
            if words and (column in people or _is_distinctive(words)):
                # A code that is just a number may equal its buyer's by chance.
                found |= {t for t in own if t and not t.isdecimal() and f" {words} " in f" {_words(t)} "}
    return found


def _read(database: Database, source: Source, query: Query) -> list[dict[str, Any]]:
    """The query runs where the source lies."""
    return database.rows(all_rows(database.materialize(query, source=source.home)))


class _Phrases(dict[str, set[str]]):
    """Names, addresses and ids that no product contains by chance, by their first two words."""

    def __init__(self, values: Iterable[str]) -> None:
        for words in filter(_is_distinctive, map(_words, values)):
            self.setdefault(" ".join(words.split()[:2]), set()).add(words)

    def are_in(self, text: str) -> bool:
        words = _words(text)
        return any(
            f" {phrase} " in f" {words} " for pair in pairwise(words.split()) for phrase in self.get(" ".join(pair), ())
        )


def _is_distinctive(words: str) -> bool:
    letters = words.replace(" ", "")
    return " " in words and len(letters) >= LEAST_LETTERS and not letters.isdecimal()


def _words(text: str) -> str:
    """The same for TR7300 and tr-7300."""
    return " ".join(re.findall(r"[^\W\d_]+|\d+", text.casefold()))
