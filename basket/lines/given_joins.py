"""Reads --join COLUMN=TABLE.KEY."""

from __future__ import annotations

from dataclasses import dataclass

from basket.db.database import Database
from basket.errors import InputError
from basket.lines.table_settings import OtherTables, is_off
from basket.lines.tables import Source, open_table


@dataclass(frozen=True)
class GivenJoin:
    text: str
    link: str  # empty where the lines' column is left to be found
    kind: str | None  # where the key is written products.KEY or orders.KEY
    named: str | None  # otherwise the table's name,
    table: Source | None  # and the table
    key: str


def given_joins(database: Database, settings: OtherTables) -> list[GivenJoin]:
    return [_parse(database, text) for text in settings.join if not is_off(text)]


def _parse(database: Database, text: str) -> GivenJoin:
    link, _, right = (part.strip() for part in text.rpartition("="))
    first, _, rest = right.partition(".")
    # Names of columns hold dots too, as "Order No." does.
    splits = [(right[:place], right[place + 1 :]) for place, letter in enumerate(right) if letter == "."]
    found = [(named, key) for named, key in splits if key and database.origin.find_table(named)]
    if first.lower() in ("products", "orders") and all(named == first for named, _ in found):
        return GivenJoin(text, link, first.lower(), None, None, rest)
    if not link:
        raise InputError(f'--join "{text}" does not say what "{right}" equals. Pass it as COLUMN={right}.')
    named, key = (found or splits)[-1]
    return GivenJoin(text, link, None, named, open_table(database, named, "--join"), key)
