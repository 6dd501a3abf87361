"""The options of the tables that are joined to order lines."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from basket.errors import InputError
from basket.settings import Settings, option

# The tables that have a flag of their own, and the role of the column that leads to each.
KEY_ROLES = {"products": "item", "orders": "basket"}


class OtherTables(Settings):
    """A table that is left out is found by a foreign key, or by names that agree; "none" turns that off."""

    products: Any = option(None, "TABLE", "A table with a row for each item: its name and categories.")
    orders: Any = option(None, "TABLE", "A table with a row for each basket: its customer, time and store.")
    join: Sequence[str] = option(
        (),
        "COLUMN=TABLE.KEY",
        'How to reach products, orders, categories or customers. Repeatable. "none" guesses neither of the last two.',
    )

    def check(self) -> None:
        for join in self.join:
            if not isinstance(join, str) or not (is_off(join) or "." in join.rpartition("=")[2]):
                raise InputError(f'--join "{join}" is not COLUMN=TABLE.KEY. Pass it like --join sku=products.code.')


def is_off(setting: object) -> bool:
    return isinstance(setting, str) and setting.lower() == "none"


def joins_for_other_lines(flags: Mapping[str, Any]) -> list[str]:
    """Those of a run's joins that lead to its products and their categories, from lines with other column names."""
    sides = [join.rpartition("=") for join in flags.get("join") or ()]
    keys = [key for _, _, key in sides if key.startswith("products.")]
    return keys + [f"{link}={key}" for link, _, key in sides if "." in link and not link.startswith("orders.")]
