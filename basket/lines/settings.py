"""The options of order lines."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from basket.errors import InputError, did_you_mean
from basket.lines.table_settings import OtherTables
from basket.settings import (
    RunSettings,
    Settings,
    option,
)


class KeyColumns(Settings):
    """A column that is left out is found by its conventional name; "none" turns that off."""

    basket: Sequence[str] = option((), "COLUMN", "The basket id. Repeat it for a key of several columns.")
    item: str | None = option(None, "COLUMN", "The item code.")
    quantity: str | None = option(None, "COLUMN", "Units bought; below zero for returns.")
    customer: str | None = option(None, "COLUMN", "The customer id.")


class DetailColumns(Settings):
    label: str | None = option(None, "COLUMN", "A readable name of the item.")
    price: str | None = option(None, "COLUMN", "The price of one unit.")
    amount: str | None = option(None, "COLUMN", "The value of the whole line.")
    time: str | None = option(None, "COLUMN", "The date or time of the sale.")
    store: str | None = option(None, "COLUMN", "The store, or the country, where it was sold.")
    timezone: str | None = option(None, "ZONE", "The shop's, such as Europe/Paris, for times that have a zone.")

    def check(self) -> None:
        self.refuse_both("price", "amount")
        if self.timezone is not None:
            from zoneinfo import available_timezones

            if self.timezone not in (zones := available_timezones()):
                hint = did_you_mean(self.timezone, zones) or " Pass a name such as Europe/Paris or America/New_York."
                raise InputError(f'--timezone "{self.timezone}" is unknown.{hint}')


class Statuses(Settings):
    """Which lines are sales. The columns are found by their names and values; "none" turns that off."""

    status: Sequence[str] = option(
        (), "COLUMN", "An order's status, an event type, or a flag like is_test. Repeatable."
    )
    sold: Sequence[str] = option((), "VALUE", "A status that is a sale; the column's other values are not. Repeatable.")


class Deductions(Settings):
    """What stands between a line's price and what the shop kept."""

    discount: Sequence[str] = option(
        (), "COLUMN", "A discount. Say its kind as COLUMN:share, :percent, :price, :unit, :line or :order. Repeatable."
    )
    refund: Sequence[str] = option(
        (), "COLUMN", "What was given back, as COLUMN:units, :line or :order; or COLUMN=VALUE for refund lines."
    )
    currency: str | None = option(None, "COLUMN", "The currency of the price or amount.")


class ItemCodes(Settings):
    """Which codes count as one item. In Python, a table may be a DataFrame."""

    item_map: Any = option(None, "TABLE", "A table of two columns: a code, and the code to count it as.")
    fold_case: bool = option(False, None, "Merge item codes that differ only in letter case or outer spaces.")


class FeeItems(Settings):
    """Postage, tips, deposits and the like are found by their names; "none" turns that off."""

    fee: Sequence[str] = option((), "ITEM", "An item that is no product: never trusted or offered. Repeatable.")


class AddedItems(Settings):
    """What counts as an item besides the products, or in their place."""

    level: str | None = option(None, "COLUMN", "Mine categories in place of products: a column such as category.")
    hierarchy: Any = option(None, "TABLE", "A table of item codes and their categories, which all become items.")
    attribute: Sequence[str] = option(
        (), "COLUMN", "Count a basket's value as an item: a column, weekday, month or hour. Repeatable."
    )


class LineSettings(RunSettings, KeyColumns, DetailColumns, Statuses, Deductions, OtherTables, ItemCodes, FeeItems):
    """A run on order lines."""


class BasketSettings(LineSettings, AddedItems):
    """A run on baskets."""


class InspectSettings(BasketSettings):
    """All of `basket inspect`."""

    needs_source: ClassVar[bool] = False
    unused = ("name", "results", "schema", "hierarchy", "attribute")
