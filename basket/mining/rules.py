"""Generates the rules of the frequent itemsets."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from basket.db.database import Database
from basket.db.templates import Query, render
from basket.db.work_tables import Columns, WorkTable
from basket.errors import SearchTooLargeError
from basket.mining.baskets import Baskets
from basket.mining.focus import NamedItems
from basket.mining.itemsets import Itemsets
from basket.mining.limits import subsets
from basket.mining.settings import SearchSettings

progress = logging.getLogger("basket.progress")

RULES_PER_ITEMSET = 10  # the limit on rules, as a multiple of that on itemsets


@dataclass(frozen=True)
class Rules:
    """`itemset`, `lhs` and `rhs` are ids among `itemsets`. Without rules, there is no relation."""

    relation: Annotated[Query | None, Columns("itemset", "size", "lhs", "rhs", "count")]
    itemsets: Itemsets
    count: int
    min_confidence: Fraction
    max_rhs: int

    @property
    def baskets(self) -> Baskets:
        return self.itemsets.baskets

    @property
    def longest_rhs(self) -> int:
        """No right side has more items."""
        return min(self.max_rhs, self.itemsets.longest - 1)

    def with_sides(self) -> Query | None:
        """A SELECT of the rules with the codes, labels and counts of their sides."""
        return render("mining/stored:with_sides", rules=self) if self.count else None


def generate_rules(
    database: Database, frequent: Itemsets, named: NamedItems, confidence: Fraction, settings: SearchSettings
) -> Rules:
    tables: dict[tuple[int, int], WorkTable] = {}  # by the size of the rule and of its right side

    def add(template: str, size: int, rhs_size: int) -> None:
        progress.info("Rules of %d items", size)
        values = {"size": size, "rhs_size": rhs_size, "narrower": tables.get((size, rhs_size - 1))}
        table = database.materialize(render(template, frequent=frequent, named=named, confidence=confidence, **values))
        if table.rows:
            tables[size, rhs_size] = table

    sizes = range(2, frequent.longest + 1)
    for size in sizes:
        add("mining/rules/rules", size, 1)
    if tables and settings.max_rhs > 1:
        _refuse_too_many(database, list(tables.values()), frequent.longest, settings)
    for size in sizes:
        for rhs_size in range(2, min(settings.max_rhs, size - 1) + 1):
            if (size, rhs_size - 1) in tables:
                add("mining/rules/wider_rules", size, rhs_size)
    if named.lhs:
        # Only now, as a rule that fails here may have led to one with a wider right side.
        for (size, rhs_size), table in tables.items():
            values = {"named": named, "level": frequent.table(size - rhs_size), "size": size - rhs_size}
            tables[size, rhs_size] = database.supersede(table, render("mining/focus:rules", rules=table, **values))
    count = sum(table.rows for table in tables.values())
    relation = render("mining/_rules:all_rules", tables=tables) if count else None
    return Rules(relation, frequent, count, confidence, settings.max_rhs)


def _refuse_too_many(database: Database, simple_rules: list[WorkTable], longest: int, settings: SearchSettings) -> None:
    # Each item of a wider right side must pass as a right side of its own.
    spread = database.rows(render("mining/rules/rule_spread", tables=simple_rules))
    limit, max_rhs = settings.max_itemsets * RULES_PER_ITEMSET, settings.max_rhs

    def at_most(rhs_size: int) -> int:
        return sum(row["itemsets"] * (subsets(row["rules"], rhs_size) - 1) for row in spread)

    if at_most(max_rhs) > limit:
        fits = max([size for size in range(1, min(max_rhs, longest)) if at_most(size) <= limit], default=1)
        raise SearchTooLargeError(
            f"--max-rhs {max_rhs} could give {at_most(max_rhs):,} rules; the limit is {limit:,}, ten for each "
            f"itemset allowed. Pass --max-rhs {fits}. To go on all the same, raise --max-itemsets.",
            min_count=None,
            max_length=None,
        )
