"""Mines all groups in one search, each with its own min count. So time follows the lines, not the groups."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from basket.db.quoting import Sql
from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.errors import SearchTooLargeError
from basket.mining.baskets import Baskets, ItemGroups, some_baskets
from basket.mining.mine import Mined
from basket.mining.rules import generate_rules
from basket.mining.thresholds import PROPOSED_ITEMSETS, find_itemsets
from basket.mining.top_k import STEP


class Floor(NamedTuple):
    group_id: int
    baskets: int
    min_count: int


def search_groups(whole: Mined, grouped: Baskets, key: list[Sql], floors: Sequence[Floor]) -> Mined:
    database, settings = whole.search.database, whole.search.settings
    baskets, named = _apart(whole, grouped, key, floors)
    lowest = min(floor.min_count for floor in floors)

    def search(most: int | None) -> Mined:
        try:
            found = find_itemsets(database, baskets, settings, named, lowest, most)
        except SearchTooLargeError as error:
            raise SearchTooLargeError(
                f"The groups, at counts from {lowest:,} up, give too large a search. Pass --group-min-count "
                f"{error.min_count}, or set --max-length.",
                min_count=error.min_count,
                max_length=error.max_length,
            ) from error
        return Mined(found, whole.confidence, generate_rules(found, whole.confidence), {})

    if settings.top_k is None:
        return search(PROPOSED_ITEMSETS if settings.proposes_support else None)
    # As for the whole: only each group's commonest itemsets are searched, and more until it has its rules.
    most, least = PROPOSED_ITEMSETS, {floor.group_id: floor.min_count for floor in floors}
    while True:
        mined = search(most)
        groups = database.rows(render("groups/rules:counts", mined=mined))
        if all(group["rules"] >= settings.top_k or group["min_count"] == least[group["group_id"]] for group in groups):
            break
        most *= STEP
    if mined.rules.count:
        mined.search.raise_floors(render("groups/rules:top_floors", mined=mined, top_k=settings.top_k))
    return replace(mined, rules=generate_rules(mined.search, whole.confidence))


def _apart(whole: Mined, grouped: Baskets, key: list[Sql], floors: Sequence[Floor]) -> tuple[Baskets, WorkTable | None]:
    """The baskets with ids that no two groups share, and the items of --lhs, --rhs and --exclude under those."""
    database, ancestors, named = whole.search.database, grouped.codes.ancestors, whole.search.named

    def materialize(macro: str, **values: object) -> WorkTable:
        return database.materialize(render(f"groups/apart:{macro}", **values), numbered=macro == "baskets")

    groups = materialize("groups", groups=floors)
    items = materialize("items", whole=grouped, group_baskets=grouped.table, groups=groups)
    table = materialize("baskets", key=key, group_baskets=grouped.table, groups=groups, items=items)
    ancestors = materialize("ancestors", ancestors=ancestors, items=items) if ancestors else None
    codes = replace(grouped.codes, item_ids=max(items.rows, 1), ancestors=ancestors)
    baskets = some_baskets(database, replace(grouped, items=items, codes=codes, apart=ItemGroups(groups, items)), table)
    return baskets, materialize("named", named=named, items=items) if named else None
