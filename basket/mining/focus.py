"""--lhs, --rhs and --exclude: which items they name, and the baskets that --rhs narrows the search to."""

from __future__ import annotations

import logging

from basket.db.database import Database
from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.errors import InputError, did_you_mean
from basket.mining.apriori import KnownCounts, Search
from basket.mining.baskets import Baskets, some_baskets
from basket.mining.counting import count_itemsets
from basket.mining.settings import MineSettings

log = logging.getLogger("basket")


def name_items(
    database: Database, baskets: Baskets, settings: MineSettings, *, must_exist: bool = True
) -> WorkTable | None:
    """(flag, name, id), for each item that the settings name; None if they name none."""
    names = [(flag, str(name)) for flag in ("lhs", "rhs", "exclude") for name in getattr(settings, flag)]
    if not names:
        return None
    values = {"names": names, "items": baskets.items, "ancestors": baskets.codes.ancestors}
    named = database.materialize(render("mining/named_items", **values))
    found = {row["name"] for row in database.rows(render("mining/focus:matches", named=named))}
    for flag, name in names:
        if baskets.count and name not in found:
            items = database.rows(render("mining/focus:item_names", items=baskets.items))
            hint = did_you_mean(name, (known for item in items for known in item.values() if known))
            advice = (
                ' Pass a code, a label or a pattern such as "*bread*"; with --hierarchy, a category; with '
                "--attribute, column=value."
            )
            absent = f'--{flag}: no basket has an item "{name}".'
            if must_exist:
                raise InputError(absent + (hint or advice))
            log.warning("%s%s", absent, hint)
    return named


def baskets_with_rhs(database: Database, baskets: Baskets, named: WorkTable | None) -> Baskets:
    table = database.materialize(render("mining/focus:rhs_baskets", named=named, baskets=baskets.table), numbered=True)
    return some_baskets(database, baskets, table)


def recount_in(baskets: Baskets, narrow: Search) -> Search:
    """The itemsets that a search found in some of the baskets, with their counts in all of them."""
    database = narrow.database
    itemsets = database.materialize(render("mining/_itemsets:to_count", search=narrow))
    counts = count_itemsets(database, baskets, itemsets)
    counted = database.materialize(render("mining/_itemsets:with_counts", itemsets=itemsets, counts=counts))
    known = KnownCounts(counted, only_these_items=True)
    search = Search(database, baskets, narrow.settings, narrow.min_count, narrow.named, known)
    search.find_pairs()
    search.finish()
    search.cut_short, search.floors = narrow.cut_short, narrow.floors
    return search
