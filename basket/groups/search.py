"""Mines all groups in one search, each with its own min count. So time follows the lines, not the groups."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from basket.db.database import Database
from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.errors import SearchTooLargeError
from basket.mining.baskets import Baskets, ItemGroups, some_baskets
from basket.mining.focus import NamedItems
from basket.mining.itemsets import raise_group_min_counts
from basket.mining.rules import Rules, generate_rules
from basket.mining.settings import SearchSettings
from basket.mining.thresholds import PROPOSED_ITEMSETS, find_itemsets
from basket.mining.top_k import STEP


class Group(NamedTuple):
    group_id: int
    baskets: int
    min_count: int


def search_groups(
    database: Database,
    grouped: Baskets,
    named: NamedItems,
    groups: Sequence[Group],
    confidence: Fraction,
    settings: SearchSettings,
) -> Rules:
    baskets, named = _with_ids_per_group(database, grouped, named, groups)
    lowest = min(group.min_count for group in groups)

    def search(most: int | None) -> Rules:
        try:
            frequent = find_itemsets(database, baskets, named, settings, lowest, most)
        except SearchTooLargeError as error:
            raise SearchTooLargeError(
                f"The groups, at counts from {lowest:,} up, give too large a search. Pass --group-min-count "
                f"{error.min_count}, or set --max-length.",
                min_count=error.min_count,
                max_length=error.max_length,
            ) from error
        return generate_rules(database, frequent, named, confidence, settings)

    if settings.top_k is None:
        return search(PROPOSED_ITEMSETS if settings.proposes_support else None)
    # As for the whole: only each group's commonest itemsets are searched, and more until it has its rules.
    most, least = PROPOSED_ITEMSETS, {group.group_id: group.min_count for group in groups}
    while True:
        rules = search(most)
        found = database.rows(render("groups/rules:counts", rules=rules))
        if all(group["rules"] >= settings.top_k or group["min_count"] == least[group["group_id"]] for group in found):
            break
        most *= STEP
    if not rules.count:
        return rules
    min_counts = render("groups/rules:top_min_counts", rules=rules, top_k=settings.top_k)
    frequent = raise_group_min_counts(database, rules.itemsets, min_counts)
    return generate_rules(database, frequent, named, confidence, settings)


def _with_ids_per_group(
    database: Database, grouped: Baskets, named: NamedItems, mined: Sequence[Group]
) -> tuple[Baskets, NamedItems]:
    """The baskets and the named items, under ids that no two groups share."""

    def materialize(macro: str, **values: object) -> WorkTable:
        return database.materialize(render(f"groups/per_group:{macro}", **values), numbered=macro == "baskets")

    groups, ancestors = materialize("groups", groups=mined), grouped.codes.ancestors
    items = materialize("items", whole=grouped, group_baskets=grouped.table, groups=groups)
    table = materialize("baskets", key=grouped.key, group_baskets=grouped.table, groups=groups, items=items)
    ancestors = materialize("ancestors", ancestors=ancestors, items=items) if ancestors else None
    codes = replace(grouped.codes, item_ids=max(items.rows, 1), ancestors=ancestors)
    baskets = some_baskets(database, replace(grouped, codes=codes), table, names=items)
    if named.table:
        named = replace(named, table=materialize("named", named=named.table, items=items))
    return replace(baskets, per_group=ItemGroups(groups, items)), named
