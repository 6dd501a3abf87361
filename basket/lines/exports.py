"""Reads a shop system's export as that system means it: cancelled orders, discounts, values on a first line alone."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace

from basket.db.database import Column, Database
from basket.db.templates import render
from basket.lines.conventions import ShopExport, plain_name, shop_export
from basket.lines.roles import NUMBER_ROLES, Roles
from basket.lines.tables import Source, at_home, snapshot

log = logging.getLogger("basket")


def export_of(source: Source) -> ShopExport | None:
    return shop_export(column.name for column in source.own_columns)


def _named(source: Source, headers: Iterable[str | None]) -> list[Column]:
    names = {plain_name(header) for header in headers if header}
    return [column for column in source.own_columns if plain_name(column.name) in names]


def export_columns(source: Source) -> list[Column]:
    """The columns that `read_export` needs, besides those with a role."""
    export = export_of(source)
    if export is None:
        return []
    return _named(source, [*export.headers["item"], export.discount, *export.returned, *export.void, export.part_of])


def first_line_columns(source: Source, columns: Iterable[Column]) -> list[Column]:
    """Those that the export writes on an order's first line alone."""
    export = export_of(source)
    if export is None or export.line_prefix is None:
        return []
    return [
        column
        for column in columns
        if column in source.own_columns
        and column.family != "boolean"
        and column not in order_key(source)
        and not plain_name(column.name).startswith(plain_name(export.line_prefix))
        and plain_name(column.name) != "vendor"
    ]


def order_key(source: Source) -> list[Column]:
    export = export_of(source)
    return [] if export is None else _named(source, export.headers["basket"])[:1]


def filled_in(
    database: Database, source: Source, columns: Sequence[Column], key: Sequence[Column], sparse: Sequence[Column]
) -> Source:
    """With only `columns`, and an order's value of each `sparse` one on all of its lines."""
    if not sparse:
        return source
    groups = {"columns": dict.fromkeys(columns), "key": key, "sparse": sparse}
    values = {name: [at_home(database, source, column) for column in group] for name, group in groups.items()}
    relation = render("lines/joins:filled_in", lines=source.relation, **values)
    return replace(source, relation=relation, stable=False, unjoined=None)


def read_export(database: Database, source: Source, roles: Roles, columns: Sequence[Column]) -> tuple[Source, Roles]:
    """Lines whose quantity and money are what the customer kept and paid. `columns` are all that the run reads."""
    export = export_of(source)
    if export is None:
        return source, roles
    log.info("The lines are read as %s's order export.", export.shop)
    # A column that the user chose in place of the export's own is taken as it is.
    own = {
        role: column
        for role, headers in export.headers.items()
        if (column := getattr(roles, role, None)) in _named(source, headers)
    }
    values = {
        "item_names": _named(source, export.headers["item"][1:]),
        "discounts": _named(source, [export.discount]),
        "returned": _named(source, export.returned),
        "void": [(column, texts) for header, texts in export.void.items() for column in _named(source, [header])],
        "parents": _named(source, [export.part_of]),
    }
    if not any(values.values()):
        return source, roles
    rows = render("lines/export", source=source, columns=dict.fromkeys(columns), own=own, guest=export.guest, **values)
    source = snapshot(database, replace(source, relation=rows, stable=False), columns)
    types = dict.fromkeys(("item", "customer"), "VARCHAR") | dict.fromkeys(NUMBER_ROLES, "DOUBLE")
    retyped = {role: Column(column.name, types[role]) for role, column in own.items() if role in types}
    return source, replace(roles, **retyped)  # type: ignore[arg-type]
