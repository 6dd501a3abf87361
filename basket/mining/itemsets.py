"""What a search finds: the itemsets of each size, with their counts."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Annotated

from basket.db.database import Database
from basket.db.templates import Query, render
from basket.db.work_tables import Columns, WorkTable
from basket.mining.baskets import Baskets


@dataclass(frozen=True)
class Level:
    """The itemsets of one size. docs/architecture.md describes the further columns i2 … ik and s1 … sk."""

    table: Annotated[WorkTable, Columns("id", "i1", "count", "generator", "codes", "labels")]
    size: int
    candidates: int | None  # items and pairs are counted without a list of candidates
    counted_by: str

    @property
    def itemsets(self) -> int:
        return self.table.rows


@dataclass(frozen=True)
class Itemsets:
    """Every subset of an itemset is among them. An id is unique across the levels; an item's is that of `baskets`."""

    baskets: Baskets
    min_count: int
    levels: tuple[Level, ...] = ()
    group_min_counts: Annotated[WorkTable | None, Columns("group_id", "baskets", "min_count")] = None
    cut_short: bool = False  # by --max-length
    proposed_length: int | None = None  # where the proposal set that itself

    @property
    def count(self) -> int:
        return sum(level.itemsets for level in self.levels)

    @property
    def longest(self) -> int:
        """The last level that has itemsets, or 1."""
        return max([level.size for level in self.levels if level.itemsets], default=1)

    def table(self, size: int) -> WorkTable:
        return self.levels[size - 1].table


@dataclass(frozen=True)
class KnownCounts:
    """The counts of all itemsets that a search may find, so that it counts none itself."""

    table: Annotated[WorkTable, Columns("items", "count")]  # the ids of the items in falling order
    only_these_items: bool = False  # else the table need not list single items

    def of_size(self, size: int) -> Query:
        return render("mining/_itemsets:of_size", itemsets=self.table, size=size)


def raise_min_count(database: Database, frequent: Itemsets, min_count: int) -> Itemsets:
    """The itemsets that reach a higher count. The tables of `frequent` are dropped."""
    levels = (
        narrowed(database, level, render("mining/_itemsets:at_least", level=level.table, min_count=min_count))
        for level in frequent.levels
    )
    return replace(frequent, min_count=min_count, levels=tuple(levels))


def raise_group_min_counts(database: Database, frequent: Itemsets, min_counts: Query) -> Itemsets:
    """The itemsets that reach a higher count for each group. The tables of the longer ones are dropped."""
    raised = replace(frequent, group_min_counts=database.materialize(min_counts))
    items, *longer = frequent.levels
    return replace(raised, levels=(items, *(frequent_in_groups(database, raised, level) for level in longer)))


def frequent_in_groups(database: Database, frequent: Itemsets, level: Level) -> Level:
    reached = render("mining/search/group_min_counts:reached", frequent=frequent, level=level.table)
    return narrowed(database, level, reached)


def narrowed(database: Database, level: Level, rows: Query) -> Level:
    return replace(level, table=database.supersede(level.table, rows))
