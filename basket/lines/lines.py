"""Order lines under fixed column names, with their values checked and their item codes merged."""

from __future__ import annotations

import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from basket.db.database import Column, Database
from basket.db.quoting import Sql
from basket.db.templates import Query, render
from basket.db.work_tables import WorkTable
from basket.lines.added_items import Attribute, Hierarchy, find_attributes, read_hierarchy
from basket.lines.basket_key import refuse_restarting_ids, witnesses
from basket.lines.catalogue import catalogue_columns, product_code, read_catalogue
from basket.lines.clock import Clock, check_clock, clock_of
from basket.lines.exports import export_columns, filled_in, first_line_columns, read_export
from basket.lines.guesses import Wanted, choose_columns
from basket.lines.merging import merge_codes
from basket.lines.related import report_joins
from basket.lines.roles import DAY, Roles
from basket.lines.settings import LineSettings
from basket.lines.tables import Source, mentions, open_table, snapshot
from basket.settings import flag

log = logging.getLogger("basket")

LOOKUPS = ("item_map", "hierarchy", "products", "orders")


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
    catalogue: WorkTable | None = (
        None  # (item, level, depth, category); level is a column's name, depth 1 the narrowest
    )
    labels: WorkTable | None = None  # (item, label), where the products name the items and the lines do not

    @property
    def is_labelled(self) -> bool:
        return self.roles.label is not None or self.labels is not None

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
    settings: LineSettings,
    *,
    optional: Collection[str] = (),
    required: Collection[str] = (),
    strict: Collection[str] = (),
    extra: Mapping[str, Column] | None = None,
) -> Lines:
    """Call this, and read the lines, inside one transaction. `extra` adds columns as text, by new name.

    The basket, the item and the `required` roles must be found. An `optional` customer, time or store that is
    ambiguous or unreadable is left out with a warning, unless it is `strict` too. With "category" among the optional
    roles, the lines get their catalogue.
    """
    extra = dict(extra or {})
    attributes = find_attributes(source, getattr(settings, "attribute", ()))
    time_parts = {attribute.name for attribute in attributes if attribute.column is None}
    wanted = Wanted(optional, [*required, *(["time"] if time_parts else [])], strict)
    carried = [*extra.values(), *(attribute.column for attribute in attributes if attribute.column)]
    if "category" in optional or "label" in optional:
        carried += catalogue_columns(source)
    carried += filter(None, [product_code(source)])
    report_joins(source)
    source, roles, clock = _read_columns(database, source, settings, wanted, carried)
    if clock:
        check_clock(clock, time_parts)
    if roles.quantity:
        _report_barcodes(database, source, roles.quantity)

    given = {name: table for name in ("item_map", "hierarchy") if (table := getattr(settings, name, None)) is not None}
    lookups = {name: _open_lookup(database, table, flag(name)) for name, table in given.items()}
    merged_codes = hierarchy = None
    if (code := product_code(source, roles.item)) or "item_map" in lookups or settings.fold_case:
        merged_codes = merge_codes(database, source, roles.item, code, lookups.get("item_map"), settings.fold_case)
    values = {"roles": roles, "clock": clock, "merged_codes": merged_codes, "extra": extra, "attributes": attributes}
    relation = render("lines/lines", source=source, day=DAY, **values)
    if "hierarchy" in lookups:
        hierarchy = read_hierarchy(database, lookups["hierarchy"], relation, roles.item, settings.fold_case)
    with_labels = "label" in optional and roles.label is None and settings.label is None
    with_categories = "category" in optional and hierarchy is None
    catalogue, labels = read_catalogue(database, source, roles, merged_codes, with_categories, with_labels)
    if hierarchy and "category" in optional:
        catalogue = database.materialize(hierarchy.catalogue)
    frames = {name: lookups[name] for name, table in given.items() if not isinstance(table, str)}
    time_of_day = [clock.time_of_day] if clock and clock.time_of_day else []
    frames |= _joined_frames(source, [*roles.columns(), *carried, *time_of_day], settings.where)
    return Lines(relation, source, roles, attributes, hierarchy, settings.fold_case, frames, catalogue, labels)


def _read_columns(
    database: Database, source: Source, settings: LineSettings, wanted: Wanted, carried: list[Column]
) -> tuple[Source, Roles, Clock | None]:
    """The roles, and a stored table in which each line has all of its order's values."""
    carried = [*carried, *export_columns(source)]
    is_guessed = not settings.basket and source.layout == "lines"
    choice = choose_columns(database, source, settings, wanted, [*carried, *(witnesses(source) if is_guessed else ())])
    source, roles = choice.source, choice.roles
    if is_guessed:
        refuse_restarting_ids(database, source, roles, time_is_off=settings.time is not None and roles.time is None)
    used = [*roles.columns(), *carried, *filter(None, [choice.time_of_day])]
    of_orders = first_line_columns(source, [*carried, *filter(None, [roles.customer, roles.time, roles.store])])
    if all(column is not DAY for column in roles.basket):
        source = snapshot(database, filled_in(database, source, used, roles.basket, choice.sparse + of_orders), used)
    source, roles = read_export(database, source, roles, used)
    return source, roles, clock_of(source, roles.time, settings.timezone, choice.time_of_day) if roles.time else None


def _joined_frames(source: Source, used: list[Column], where: str | None) -> dict[str, Source]:
    """Of the orders, which name customers, only the columns that the run read."""
    frames = {}
    for join in source.joins:
        if join.named is None:
            read = [own for shown, own in join.columns.items() if shown in used or mentions(where or "", shown.name)]
            columns = join.table.columns if join.kind == "products" else [*(key for _, key in join.keys), *read]
            frames[join.kind] = replace(join.table, columns=tuple(dict.fromkeys(columns)))
    return frames


def _open_lookup(database: Database, table: object, flag: str) -> Source:
    lookup = open_table(database, table, flag)
    return snapshot(database, lookup, lookup.columns)


def _report_barcodes(database: Database, source: Source, quantity: Column) -> None:
    found = database.row(render("lines/barcodes", source=source, column=quantity))
    if found["lines"]:
        log.warning(
            'Lines whose "%s" looks like a barcode, such as %s, count as one unit of unknown value: %s.',
            quantity.name,
            found["example"],
            f"{found['lines']:,}",
        )
