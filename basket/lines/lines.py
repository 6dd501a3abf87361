"""Order lines under fixed column names, with their values checked and their item codes merged."""

from __future__ import annotations

from dataclasses import dataclass

from basket.db.database import Column, Database
from basket.db.quoting import Sql
from basket.db.templates import Query, render
from basket.errors import InputError
from basket.lines.added_items import Attribute, find_attributes, read_hierarchy
from basket.lines.roles import Roles, conventional_columns
from basket.lines.settings import BasketSettings, LineSettings
from basket.lines.source import Source, open_table, steadied
from basket.settings import flag


@dataclass(frozen=True)
class Lines:
    """`relation` has the columns that sql/lines/lines.sql describes."""

    relation: Query
    source: Source
    roles: Roles
    attributes: tuple[Attribute, ...] = ()
    hierarchy: bool = False
    fold_case: bool = False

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
    hierarchy = settings.hierarchy if isinstance(settings, BasketSettings) else None
    stores = [] if settings.basket else conventional_columns(source, "store", roles.basket)
    used = [*roles.basket, *stores, *extra.values(), *(attribute.column for attribute in attributes)]
    source = steadied(database, source, used + [c for c in vars(roles).values() if isinstance(c, Column)], "lines")
    _refuse_unreadable_values(database, source, roles)
    for store in stores:
        _refuse_shared_receipt_numbers(database, source, roles.basket[0], store)
    for attribute in attributes:
        if attribute.of_time:
            _refuse_unreadable_values(database, source, Roles(roles.basket, roles.item, time=attribute.column))
    if hierarchy is not None:
        read_hierarchy(database, hierarchy, settings.fold_case)
    merged = settings.item_map is not None or settings.fold_case
    if merged:
        _merge_codes(database, source, roles.item, settings)
    relation = render("lines/lines", source=source, roles=roles, merged=merged, extra=extra, attributes=attributes)
    return Lines(relation, source, roles, attributes, hierarchy is not None, settings.fold_case)


def _refuse_unreadable_values(database: Database, source: Source, roles: Roles) -> None:
    for role in ("quantity", "price", "amount", "time"):
        column = getattr(roles, role)
        if column is not None and column.read_as in ("text", "float"):
            is_time = role == "time"
            for row in database.rows(render("lines/unreadable", source=source, column=column, is_time=is_time)):
                wanted = "a date like 2024-03-31" if is_time else "a number like 1234.5, below 10^12"
                raise InputError(
                    f'Column "{column.name}" holds "{row["value"]}", which is not {wanted}. Convert the column '
                    f"in --query, leave such lines out with --where, or pass {flag(role)} none."
                )


def _refuse_shared_receipt_numbers(database: Database, source: Source, basket: Column, store: Column) -> None:
    for row in database.rows(render("lines/shared_receipt", source=source, basket=basket, store=store)):
        raise InputError(
            f'"{basket.name}" {row["basket"]} occurs with several values of "{store.name}". If the numbers restart '
            f'for each, pass --basket "{store.name}" --basket "{basket.name}". If one basket can span them, '
            f'pass --basket "{basket.name}".'
        )


def _merge_codes(database: Database, source: Source, item: Column, settings: LineSettings) -> None:
    if settings.item_map is not None:
        item_map = open_table(database, settings.item_map, "--item-map")
        if len(item_map.columns) != 2:
            raise InputError(
                f"{item_map.title} has {len(item_map.columns)} columns. --item-map needs two: a code, then the "
                "code to count it as."
            )
        item_map = steadied(database, item_map, item_map.columns, "item_map")
        database.run(render("lines/item_map", item_map=item_map, fold_case=settings.fold_case))
        for row in database.rows(render("lines/item_map_faults")):
            first, second = row["first"], row["second"]
            fault = f'both "{first}" and "{second}"' if row["forks"] else f'"{first}", and that to "{second}"'
            raise InputError(f'{item_map.title} maps "{row["code"]}" to {fault}. Give each code one final code.')
    database.run(
        render(
            "lines/merged_codes",
            source=source,
            item=item,
            mapped=settings.item_map is not None,
            fold_case=settings.fold_case,
        )
    )
