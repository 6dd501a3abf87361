"""The settings of order lines."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from basket.settings import RunSettings


@dataclass(frozen=True, kw_only=True)
class LineSettings(RunSettings):
    """The columns of order lines. One left out is found by its conventional name; "none" turns that off."""

    basket: tuple[str, ...] = ()
    item: str | None = None
    label: str | None = None
    quantity: str | None = None
    price: str | None = None
    amount: str | None = None
    customer: str | None = None
    time: str | None = None
    item_map: Any = None  # a table's name, or a DataFrame
    fold_case: bool = False

    def check(self) -> None:
        super().check()
        self.refuse_both("price", "amount")


@dataclass(frozen=True, kw_only=True)
class BasketSettings(LineSettings):
    """What counts as an item besides the products."""

    hierarchy: Any = None  # a table's name, or a DataFrame
    attribute: tuple[str, ...] = ()
