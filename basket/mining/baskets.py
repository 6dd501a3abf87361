"""Turns order lines into the work tables `baskets` and `items`, and accounts for every line."""

from __future__ import annotations

import logging
import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from basket.db.database import Database
from basket.db.quoting import Sql
from basket.db.templates import Query, render, work
from basket.errors import InputError
from basket.lines.lines import Lines

log = logging.getLogger("basket")
progress = logging.getLogger("basket.progress")

# Lists cannot spill to disk while they are built, so lines are grouped a range of basket ids at a time.
LINES_PER_PART = 1_000_000
BYTES_PER_LINE = 200
# Each part scans the source, in full if it is not stored in basket order.
MOST_PARTS_BY_CHOICE = 16
# DuckDB shares a table among threads in groups of 122,880 rows, so a smaller table of baskets needs our help.
FEW_LINES_PER_THREAD = 2_000_000
SAMPLED_LINES_PER_PART = 5_000

ALL_BASKETS, ALL_ITEMS = work("baskets"), work("items")


@dataclass(frozen=True)
class Baskets:
    """Statistics of the work tables."""

    lengths: dict[int, int]  # baskets by their number of items, longest first
    item_ids: int  # all ids are below this
    labelled: bool
    lines: int
    left_out: dict[str, int]
    hierarchy: bool = False  # whether the work table `ancestors` exists
    table: Sql = ALL_BASKETS
    items: Sql = ALL_ITEMS

    @property
    def count(self) -> int:
        return sum(self.lengths.values())

    @property
    def entries(self) -> int:
        """Items in baskets, in all."""
        return sum(length * baskets for length, baskets in self.lengths.items())


@dataclass(frozen=True)
class _Part:
    column: Sql
    type: Sql
    low: str | None
    high: str | None


class Codes(NamedTuple):
    """What filling the work table `codes` found."""

    item_ids: int
    lines: int
    no_basket: int
    no_item: int


def read_baskets(database: Database, lines: Lines) -> Baskets:
    codes = read_codes(database, lines)
    group_lines(database, lines, codes.lines, ALL_BASKETS, all_have_basket=not codes.no_basket)
    return account_for_lines(database, lines, codes)


def read_codes(database: Database, lines: Lines, earlier: Query | None = None) -> Codes:
    """Ids go by frequency, which makes mining fast; or they stay those of `earlier`, a table of (id, code, kind)."""
    progress.info("Reading the lines")
    database.run(render("mining/codes", lines=lines))
    counted = database.row(render("mining/line_counts"))
    if lines.hierarchy or lines.attributes:
        database.run(render("mining/added_codes", lines=lines))
        counted |= database.row(render("mining/code_counts"))
        if counted["clash"] is not None:
            raise InputError(
                f'"{counted["clash"]}" would stand for two kinds of item. Rename the column in a view or in --query, '
                "or use it in only one of --attribute and --hierarchy."
            )
    item_ids = database.value(render("mining/keep_ids", earlier=earlier)) if earlier else max(counted["codes"], 1)
    if lines.hierarchy:
        _place_products(database, lines)
    if counted["with_separator"] is not None:
        raise InputError(
            f"The item code {counted['with_separator']!r} holds the control character U+001F, which separates codes "
            "in the results. Replace it with --item-map or in --query."
        )
    return Codes(item_ids, counted["lines"], counted["no_basket"], counted["no_item"])


def group_lines(database: Database, lines: Lines, line_count: int, into: Sql, *, all_have_basket: bool) -> None:
    for position, part in enumerate(_parts(database, lines, line_count)):
        values = {"part": part, "first": position == 0, "all_have_basket": all_have_basket}
        database.run(render("mining/baskets", lines=lines, into=into, **values))


def account_for_lines(database: Database, lines: Lines, codes: Codes, counted: Query | None = None) -> Baskets:
    """Fill the work table `items` from `baskets`, and say what became of every line."""
    no_quantity = database.value(render("mining/no_quantity", lines=lines)) if lines.roles.quantity else 0
    baskets = Baskets({}, codes.item_ids, lines.roles.label is not None, codes.lines, {}, lines.hierarchy)
    lengths, products, purchases = count_items(database, baskets, counted)
    left_out = {
        "no_basket": codes.no_basket,
        "no_item": codes.no_item,
        "no_quantity": no_quantity,
        "returned": codes.lines - codes.no_basket - codes.no_item - no_quantity - purchases,
        "repeated": purchases - products,
    }
    return replace(baskets, lengths=lengths, left_out=left_out)


def count_items(database: Database, baskets: Baskets, counted: Query | None = None) -> tuple[dict[int, int], int, int]:
    """Fill `baskets.items`. Returns the baskets by length, the products in them, and those products' lines.

    `counted` is a query of (id, count, partners), where these are known already.
    """
    few = baskets.lines < FEW_LINES_PER_THREAD * database.threads
    database.run(render("mining/items", baskets=baskets, few=few, counted=counted))
    rows = database.rows(render("mining/basket_lengths", baskets=baskets))
    lengths = {row["length"]: row["baskets"] for row in rows}
    return lengths, sum(row["products"] for row in rows), sum(row["lines"] for row in rows)


def _place_products(database: Database, lines: Lines) -> None:
    database.run(render("mining/ancestors", lines=lines))
    for placed in database.rows(render("mining/unplaced")):
        missing = f'{placed["unplaced"]:,} of {placed["products"]:,} products, such as "{placed["example"]}"'
        if placed["unplaced"] == placed["products"]:
            raise InputError(f"--hierarchy has no row for {missing}. Its first column must hold the item codes.")
        log.warning("--hierarchy has no category for %s.", missing)


def _parts(database: Database, lines: Lines, line_count: int) -> list[_Part | None]:
    if database.memory_limit is None:
        return [None]
    by_choice = min(round(line_count / LINES_PER_PART), MOST_PARTS_BY_CHOICE)
    parts = max(by_choice, math.ceil(line_count * BYTES_PER_LINE / database.memory_limit))
    if parts <= 1:
        return [None]
    one_in = max(1, line_count // (parts * SAMPLED_LINES_PER_PART))
    shares = [step / parts for step in range(1, parts)]
    cuts = database.row(render("mining/basket_ranges", lines=lines, shares=shares, one_in=one_in))
    # Of a key like (store, receipt), the column with more values cuts more evenly.
    column = max(lines.basket_key, key=lambda key: len(set(cuts[key] or ())))
    bounds = [None, *dict.fromkeys(cuts[column] or ()), None]
    return [_Part(column, Sql(cuts[f"{column}_type"]), low, high) for low, high in pairwise(bounds)]


class ItemCounts(NamedTuple):
    highest: int
    at_rank: int  # the lowest, if there are fewer items


def item_counts(database: Database, baskets: Baskets, rank: int) -> ItemCounts:
    return ItemCounts(**database.row(render("mining/item_counts", baskets=baskets, rank=rank)))


def near_twins(database: Database, most: int) -> tuple[int, list[list[str]]]:
    """How many groups of codes differ only in case or outer spaces, and the most bought of them."""
    groups = database.rows(render("mining/near_twins", most=most))
    return (groups[0]["groups"] if groups else 0), [group["codes"] for group in groups]
