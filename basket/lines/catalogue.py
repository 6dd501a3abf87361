"""The categories and the names of the items that were sold: from the products, a hierarchy or the lines themselves."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from typing import NamedTuple

from basket.db.database import Column, Database
from basket.db.templates import Query, render
from basket.db.work_tables import WorkTable
from basket.lines import conventions, table_words
from basket.lines.conventions import has_word
from basket.lines.levels import Description, category_columns, describe
from basket.lines.profile import Nesting, first_rows
from basket.lines.roles import Roles
from basket.lines.tables import Source, quoted_names, snapshot

log = logging.getLogger("basket")


class Catalogue(NamedTuple):
    categories: WorkTable | None = None  # (item, level, depth, category)
    labels: WorkTable | None = None  # (item, label)


@dataclass(frozen=True)
class _Products:
    relation: Query
    link: Column  # of the lines
    key: Column
    described: Description


def catalogue_columns(source: Source) -> list[Column]:
    """The columns of the lines that `read_catalogue` needs."""
    join = source.joined("products")
    return category_columns(source.own_columns) + ([join.keys[0][0]] if join else [])


def read_catalogue(
    database: Database,
    source: Source,
    roles: Roles,
    merged_codes: WorkTable | None,
    with_categories: bool,
    with_labels: bool,
) -> Catalogue:
    if not (with_categories or with_labels):
        return Catalogue()
    products = _open_products(database, source)
    levels = products.described.levels if products else []
    own_levels = [] if levels or not with_categories else _own_levels(database, source)
    wider = _wider_than_item(source, roles.item, levels or own_levels) if with_categories else []
    is_product = with_labels and not (roles.product or has_word(roles.item.name, table_words.CATEGORY_WORDS))
    labelled = products and is_product and roles.item in source.own_columns and (products.described.name or levels)
    if not wider and not labelled:
        return Catalogue()
    with database.scope() as scope:
        values = {"item": roles.item, "merged_codes": merged_codes, "products": products, "own_levels": own_levels}
        sold = database.materialize(render("lines/catalogue:sold", source=source, **values))
        categories = labels = None
        if wider:
            log.info("Categories, narrowest first: %s", quoted_names([column.name for column in wider]))
            one_row_each = bool(products and products.link == roles.item and not own_levels and not merged_codes)
            first = len(levels or own_levels) - len(wider) + 1
            query = render(
                "lines/catalogue:categories", sold=sold, levels=wider, first=first, one_row_each=one_row_each
            )
            categories = scope.keep(database.materialize(query))
        if products and labelled:
            query = render("lines/catalogue:labels", sold=sold, described=products.described)
            labels = scope.keep(database.materialize(query))
    return Catalogue(categories, labels if labels and labels.rows else None)


def _open_products(database: Database, source: Source) -> _Products | None:
    join = source.joined("products")
    if join is None:
        return None
    link, key = join.keys[0]
    columns = [column for column in join.table.columns if column != key and column.family in ("text", "integer")]
    table = snapshot(database, join.table, [key, *columns])
    return _Products(table.relation, link, key, describe(database, table.relation, columns))


def _own_levels(database: Database, source: Source) -> list[Column]:
    columns = category_columns(source.own_columns)
    if len(columns) < 2:
        return columns
    return Nesting(database, first_rows(database, source.relation, columns), columns).narrowest_first(columns)


def _wider_than_item(source: Source, item: Column, levels: list[Column]) -> list[Column]:
    join = source.joined("products")
    name = conventions.stem_of((join.columns.get(item, item) if join else item).name)
    stems = [conventions.stem_of(level.name) for level in levels]
    return levels[stems.index(name) + 1 :] if name in stems else levels
