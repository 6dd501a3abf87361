"""The options of `basket recommend`."""

from __future__ import annotations

from dataclasses import KW_ONLY
from typing import Any

from basket.errors import InputError
from basket.lines.settings import KeyColumns
from basket.runs.settings import file_format
from basket.settings import ChosenRun, FileName, Resources, ResultsElsewhere, Settings, flag, option

DEFAULT_TOP = 10


_BULK_ONLY = ("where", "basket", "item", "quantity", "customer", "out", "into")


class Cart(Settings, kw_only=False):
    items: Any = option((), "[ITEM]...", "The cart, by code or label.", argument=True)
    _: KW_ONLY
    limit: int = option(DEFAULT_TOP, "N", "How many for each cart; 0 for all.", least=0)
    without: Any = option((), "ITEM", "Never recommend this. Repeatable.")
    skip_unknown: bool = option(False, None, "Go on without items that were never mined.")

    def check(self) -> None:
        for name in ("items", "without"):
            given = getattr(self, name)
            several = hasattr(given, "__iter__") and not isinstance(given, str)
            object.__setattr__(self, name, tuple(map(str, given if several else [given])))


class ManyCarts(Settings):
    table: Any = option(None, "NAME", "Many carts: a row for each cart and item.")
    query: str | None = option(None, "SQL", "A SELECT of the carts, instead of a table.")
    where: str | None = option(None, "SQL", "Read only the rows of carts that meet this condition.")
    customers: bool = option(False, None, "For every customer, from all they bought. Default table: the one mined.")
    out: FileName | None = option(None, "FILE", "For many carts: write a .csv or .parquet file.")
    into: str | None = option(None, "TABLE", "For many carts: write a table beside them.")
    replace: bool = option(False, None, "Replace the table of --into, if it exists.")

    @property
    def in_bulk(self) -> bool:
        return self.customers or self.table is not None or self.query is not None

    def check(self) -> None:
        self.refuse_both("table", "query")
        self.refuse_both("out", "into")
        if self.out is not None:
            file_format(self.out, None, ("csv", "parquet"))


class RecommendSettings(Cart, ManyCarts, KeyColumns, ChosenRun, ResultsElsewhere, Resources):
    def check(self) -> None:
        if self.in_bulk and self.items:
            raise InputError("Pass the items of one cart, or --table, --query or --customers for many; not both.")
        if self.customers and self.basket:
            raise InputError("With --customers, a cart is all that a customer bought. Pass --customer, not --basket.")
        if self.customer is not None and not self.customers:
            raise InputError("--customer names a column. To recommend for every customer, add --customers.")
        for name in _BULK_ONLY:
            if getattr(self, name) and not self.in_bulk:
                raise InputError(f"{flag(name)} is for many carts. Add --table, --query or --customers.")
