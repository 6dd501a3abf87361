"""The options of the tables that are joined to order lines."""

from __future__ import annotations

from typing import Any

from basket.settings import Settings, option


class OtherTables(Settings):
    """A table that is left out is found by a foreign key or its usual name; "none" turns that off."""

    products: Any = option(None, "TABLE", "A table with a row for each item: its name and categories.")
    orders: Any = option(None, "TABLE", "A table with a row for each basket: its customer, time and store.")
