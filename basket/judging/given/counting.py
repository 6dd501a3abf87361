"""Counts given rules, and all their shorter forms, so that they take the place of mined ones."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

import pyarrow as pa

from basket.db.database import Database
from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.errors import InputError
from basket.judging.given.names import NamedRule
from basket.mining.baskets import Baskets
from basket.mining.counting import count_itemsets
from basket.mining.focus import NamedItems
from basket.mining.rules import Rules
from basket.mining.settings import SearchSettings
from basket.mining.thresholds import as_itemsets

MOST_ITEMSETS = 2_000_000  # the rules' own, and all their subsets

_MEMBER = pa.schema(
    {
        "number": pa.int64(),
        "side": pa.string(),
        "code": pa.string(),
        "label": pa.string(),
        "id": pa.int64(),
        "fault": pa.string(),
    }
)


def list_rules(database: Database, named: Sequence[NamedRule]) -> WorkTable:
    """A row for each rule, with its `number`; see sql/judging/given/rules.sql."""
    members = [
        (number, side, item.code, item.label, item.id or 0, rule.fault or "")
        for number, rule in enumerate(named)
        for side, items in (("lhs", rule.lhs), ("rhs", rule.rhs))
        for item in items
    ]
    columns = list(zip(*members, strict=True)) or [()] * len(_MEMBER)
    table = database.register("given_items", pa.table(columns, schema=_MEMBER))
    return database.materialize(render("judging/given/rules:listed", members=table))


def count_rules(database: Database, baskets: Baskets, given: WorkTable, named: Sequence[NamedRule]) -> Rules:
    """The rules of `given` whose items are together in some basket."""
    sound = [rule for rule in named if rule.fault is None]
    longest = max((len(rule.lhs) + len(rule.rhs) for rule in sound), default=1)
    with database.hinted("joins_as_written"):
        listed = _with_subsets(database, given, longest)
        counts = count_itemsets(database, baskets, listed)
        settings = SearchSettings(max_length=longest)
        itemsets = as_itemsets(database, baskets, listed, counts, NamedItems(), settings, min_count=1)
    table = database.materialize(render("judging/given/rules:in_baskets", given=given, frequent=itemsets))
    max_rhs = max((len(rule.rhs) for rule in sound), default=1)
    return Rules(table if table.rows else None, itemsets, table.rows, Fraction(0), max_rhs)


def _with_subsets(database: Database, given: WorkTable, longest: int) -> WorkTable:
    levels: list[WorkTable] = []
    for size in range(longest, 0, -1):
        query = render("judging/given/rules:of_size", given=given, size=size, longer=levels[-1] if levels else None)
        levels.append(database.materialize(query))
        if sum(level.rows for level in levels) > MOST_ITEMSETS:
            raise InputError(
                f"The rules and their shorter forms make more than {MOST_ITEMSETS:,} itemsets. Pass fewer or shorter "
                "rules."
            )
    return database.materialize(render("judging/given/rules:to_count", levels=levels))
