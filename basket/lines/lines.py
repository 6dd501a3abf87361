"""Order lines under fixed column names, with their values checked and their item codes merged."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field

from basket.db.database import Column, Database
from basket.db.quoting import Sql
from basket.db.templates import Query, render
from basket.db.work_tables import WorkTable
from basket.errors import InputError
from basket.lines.added_items import Attribute, Hierarchy, find_attributes, read_hierarchy
from basket.lines.roles import Roles, conventional_columns
from basket.lines.settings import BasketSettings, LineSettings
from basket.lines.source import Source, open_table, snapshot
from basket.settings import flag

log = logging.getLogger("basket")

LOOKUPS = ("item_map", "hierarchy")


@dataclass(frozen=True)
class Lines:
    """`relation` has the columns that sql/lines/lines.sql describes."""

    relation: Query
    source: Source
    roles: Roles
    attributes: tuple[Attribute, ...] = ()
    hierarchy: Hierarchy | None = None
    fold_case: bool = False
    frames: Mapping[str, Source] = field(default_factory=dict)  # the lookup tables that came as DataFrames, by setting

    @property
    def is_priced(self) -> bool:
        return bool(self.roles.price or self.roles.amount)

    @property
    def has_returns(self) -> bool:
        """Whether a line can undo another."""
        return self.is_priced or self.roles.quantity is not None

    @property
    def basket_key(self) -> list[Sql]:
        return [Sql(f"basket_{position}") for position in range(1, len(self.roles.basket) + 1)]


def open_lines(
    database: Database,
    source: Source,
    roles: Roles,
    settings: LineSettings,
    extra: dict[str, Column] | None = None,
) -> Lines:
    """Call this, and read the lines, inside one transaction. `extra` adds columns as text, by new name."""
    extra = extra or {}
    attributes = find_attributes(source, settings) if isinstance(settings, BasketSettings) else ()
    stores = [] if settings.basket else conventional_columns(source, "store", roles.basket)
    used = [*roles.basket, *stores, *extra.values(), *(attribute.column for attribute in attributes)]
    source = snapshot(database, source, used + [c for c in vars(roles).values() if isinstance(c, Column)])
    _refuse_unreadable_values(database, source, roles)
    if roles.quantity:
        _report_barcodes(database, source, roles.quantity)
    for store in stores:
        _refuse_shared_receipt_numbers(database, source, roles.basket[0], store)
    for attribute in attributes:
        if attribute.of_time:
            _refuse_unreadable_values(database, source, Roles(roles.basket, roles.item, time=attribute.column))
    given = {name: table for name in LOOKUPS if (table := getattr(settings, name, None)) is not None}
    lookups = {name: _open_lookup(database, table, flag(name)) for name, table in given.items()}
    hierarchy = read_hierarchy(database, lookups["hierarchy"], settings.fold_case) if "hierarchy" in lookups else None
    merged_codes = None
    if "item_map" in lookups or settings.fold_case:
        merged_codes = _merge_codes(database, source, roles.item, lookups.get("item_map"), settings.fold_case)
    values = {"roles": roles, "merged_codes": merged_codes, "extra": extra, "attributes": attributes}
    frames = {name: lookups[name] for name, table in given.items() if not isinstance(table, str)}
    relation = render("lines/lines", source=source, **values)
    return Lines(relation, source, roles, attributes, hierarchy, settings.fold_case, frames)


def _open_lookup(database: Database, table: object, flag: str) -> Source:
    lookup = open_table(database, table, flag)
    return snapshot(database, lookup, lookup.columns)


def _refuse_unreadable_values(database: Database, source: Source, roles: Roles) -> None:
    for role in ("quantity", "price", "amount", "time"):
        column = getattr(roles, role)
        if column is not None and column.read_as in ("text", "float"):
            is_time = role == "time"
            values = {"column": column, "is_time": is_time, "is_quantity": role == "quantity"}
            for row in database.rows(render("lines/unreadable", source=source, **values)):
                wanted = "a date like 2024-03-31" if is_time else "a number like 1234.5, below 10^12"
                raise InputError(
                    f'Column "{column.name}" holds "{row["value"]}", which is not {wanted}. Convert the column '
                    f"in --query, leave such lines out with --where, or pass {flag(role)} none."
                )


def _report_barcodes(database: Database, source: Source, quantity: Column) -> None:
    found = database.row(render("lines/barcodes", source=source, column=quantity))
    if found["lines"]:
        log.warning(
            'Lines whose "%s" looks like a barcode, such as %s, count as one unit of unknown value: %s.',
            quantity.name,
            found["example"],
            f"{found['lines']:,}",
        )


def _refuse_shared_receipt_numbers(database: Database, source: Source, basket: Column, store: Column) -> None:
    for row in database.rows(render("lines/shared_receipt", source=source, basket=basket, store=store)):
        raise InputError(
            f'"{basket.name}" {row["basket"]} occurs with several values of "{store.name}". If the numbers restart '
            f'for each, pass --basket "{store.name}" --basket "{basket.name}". If one basket can span them, '
            f'pass --basket "{basket.name}".'
        )


def _merge_codes(
    database: Database, source: Source, item: Column, item_map: Source | None, fold_case: bool
) -> WorkTable:
    checked = None if item_map is None else _checked_item_map(database, item_map, fold_case)
    return database.materialize(
        render("lines/merged_codes", source=source, item=item, item_map=checked, fold_case=fold_case)
    )


def _checked_item_map(database: Database, item_map: Source, fold_case: bool) -> WorkTable:
    if len(item_map.columns) != 2:
        raise InputError(
            f"{item_map.title} has {len(item_map.columns)} columns. --item-map needs two: a code, then the "
            "code to count it as."
        )
    table = database.materialize(render("lines/item_map", item_map=item_map, fold_case=fold_case))
    for row in database.rows(render("lines/item_map_faults", item_map=table)):
        first, second = row["first"], row["second"]
        fault = f'both "{first}" and "{second}"' if row["forks"] else f'"{first}", and that to "{second}"'
        raise InputError(f'{item_map.title} maps "{row["code"]}" to {fault}. Give each code one final code.')
    return table
