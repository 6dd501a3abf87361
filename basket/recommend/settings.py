"""The settings of `basket recommend`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from basket.errors import InputError
from basket.lines.settings import LineSettings
from basket.runs.export.files import file_format
from basket.settings import DEFAULT_SCHEMA, Settings, flag

DEFAULT_TOP = 10


_BULK_ONLY = ("where", "basket", "item", "quantity", "customer", "out", "into")


@dataclass(frozen=True, kw_only=True)
class RecommendSettings(Settings):
    items: Any = ()  # one cart: codes or labels
    limit: int = DEFAULT_TOP  # for each cart; 0: all
    without: Any = ()
    skip_unknown: bool = False
    # In bulk: lines of carts, or with `customers` the order lines, by default those that were mined.
    table: Any = None
    query: str | None = None
    where: str | None = None
    customers: bool = False
    basket: tuple[str, ...] = ()
    item: str | None = None
    quantity: str | None = None
    customer: str | None = None
    out: str | None = None
    into: str | None = None  # a table beside the carts
    replace: bool = False
    name: str | None = None
    run: int | None = None
    results: Any = None
    schema: str = DEFAULT_SCHEMA
    stream: bool = False
    memory_limit: str | None = None
    threads: int | None = None

    @property
    def in_bulk(self) -> bool:
        return self.customers or self.table is not None or self.query is not None

    def check(self) -> None:
        for name in ("items", "without"):
            given = getattr(self, name)
            several = hasattr(given, "__iter__") and not isinstance(given, str)
            object.__setattr__(self, name, tuple(map(str, given if several else [given])))
        self.require_at_least(0, "limit")
        self.refuse_both("table", "query")
        self.refuse_both("out", "into")
        if self.in_bulk and self.items:
            raise InputError("Pass the items of one cart, or --table, --query or --customers for many; not both.")
        if self.customers and self.basket:
            raise InputError("With --customers, a cart is all that a customer bought. Pass --customer, not --basket.")
        if self.customer is not None and not self.customers:
            raise InputError("--customer names a column. To recommend for every customer, add --customers.")
        for name in _BULK_ONLY:
            if getattr(self, name) and not self.in_bulk:
                raise InputError(f"{flag(name)} is for many carts. Add --table, --query or --customers.")
        if self.out is not None:
            file_format(self.out, None, ("csv", "parquet"))
        LineSettings(table="", memory_limit=self.memory_limit, threads=self.threads)
