"""Items that are not products: a basket's attributes, and the categories of a hierarchy.

Their code is `column=value`.
"""

from __future__ import annotations

from dataclasses import dataclass

from basket.db.database import Column, Database
from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.errors import InputError
from basket.lines.roles import find_column
from basket.lines.settings import BasketSettings
from basket.lines.source import Source

TIME_PARTS = ("weekday", "month", "hour")


@dataclass(frozen=True)
class Attribute:
    name: str
    column: Column
    of_time: bool = False  # whether it is a part of the time of sale


@dataclass(frozen=True)
class Hierarchy:
    product_categories: WorkTable  # (code_key, category)
    category_ancestors: WorkTable  # (category, ancestor)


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


def read_hierarchy(database: Database, hierarchy: Source, fold_case: bool) -> Hierarchy:
    if len(hierarchy.columns) < 2:
        raise InputError(
            f"{hierarchy.title} has one column. --hierarchy needs the item code, then a column for each level of "
            "categories, narrowest first."
        )
    item, *levels = hierarchy.columns
    paths = render("lines/category_paths", relation=hierarchy.relation, item=item, levels=levels, fold_case=fold_case)
    values = {"category_paths": database.materialize(paths), "levels": levels}
    return Hierarchy(
        database.materialize(render("lines/product_categories", **values)),
        database.materialize(render("lines/category_ancestors", **values)),
    )
