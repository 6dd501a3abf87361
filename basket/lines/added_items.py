"""Items that are not products: a basket's attributes, and the categories of a hierarchy.

Their code is `column=value`.
"""

from __future__ import annotations

from dataclasses import dataclass

from basket.db.database import Column, Database
from basket.db.templates import render
from basket.errors import InputError
from basket.lines.roles import find_column
from basket.lines.settings import BasketSettings
from basket.lines.source import Source, open_table, steadied

TIME_PARTS = ("weekday", "month", "hour")


@dataclass(frozen=True)
class Attribute:
    name: str
    column: Column
    of_time: bool = False  # whether it is a part of the time of sale


def find_attributes(source: Source, settings: BasketSettings) -> tuple[Attribute, ...]:
    found = {}
    for name in settings.attribute:
        if name.lower() in TIME_PARTS and all(column.name.lower() != name.lower() for column in source.columns):
            time = find_column(source, "time", settings.time, required=True)
            assert time is not None
            attribute = Attribute(name.lower(), time, of_time=True)
        else:
            column = source.column(name, "--attribute")
            attribute = Attribute(column.name, column)
        found[attribute.name] = attribute
    return tuple(found.values())


def read_hierarchy(database: Database, table: object, fold_case: bool) -> None:
    """Fill the work tables `product_categories` and `category_ancestors`."""
    hierarchy = open_table(database, table, "--hierarchy")
    if len(hierarchy.columns) < 2:
        raise InputError(
            f"{hierarchy.title} has one column. --hierarchy needs the item code, then a column for each level of "
            "categories, narrowest first."
        )
    hierarchy = steadied(database, hierarchy, hierarchy.columns, "hierarchy")
    item, *levels = hierarchy.columns
    values = {"relation": hierarchy.relation, "item": item, "levels": levels, "fold_case": fold_case}
    for table in ("category_paths", "product_categories", "category_ancestors"):
        database.run(render(f"lines/{table}", **values))
