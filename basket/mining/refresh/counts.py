"""Keeps the counts of itemsets complete above the min count.

The base holds every itemset that reached a floor below the min count. The counts of those follow from the added and
removed baskets. Any other had at most floor - 1, so it is frequent today only if the added baskets make up the rest.
"""

from __future__ import annotations

import logging
import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from basket.db.database import Database
from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.errors import SearchTooLargeError
from basket.mining.apriori import Search
from basket.mining.baskets import Baskets
from basket.mining.counting import count_itemsets
from basket.mining.focus import NamedItems
from basket.mining.itemsets import Itemsets
from basket.mining.refresh.baskets import Delta
from basket.mining.settings import SearchSettings
from basket.mining.thresholds import ENOUGH_PAIRS, PROPOSED_ITEMSETS, first_proposal, given_count, search_itemsets

progress = logging.getLogger("basket.progress")

MARGIN = 0.1  # of the floor below the min count
KEPT_OF_PROPOSAL = 1.5  # the base of a proposed support holds this multiple of the itemsets
FEW_ITEMSETS = 20_000  # so many may always be found in the added baskets


class Floors(NamedTuple):
    """The two differ under a proposed support, which rises after the pairs are counted."""

    pairs: int
    larger: int


@dataclass(frozen=True)
class Known:
    table: WorkTable  # (key, items, count): all itemsets of two items or more that reached `floors` in the base
    floors: Floors


def is_covered(settings: SearchSettings) -> bool:
    """--top-k and --rhs search only a part of the itemsets or of the baskets, which today's counts choose."""
    steered = settings.top_k is not None or settings.rhs or (settings.lhs and settings.proposes_support)
    return not steered and settings.max_length != 1


def search_base(
    database: Database, baskets: Baskets, settings: SearchSettings, named: NamedItems
) -> tuple[Itemsets, Known] | None:
    """Search below the min count. None where that finds too much, or too little to settle a proposal."""
    min_count = given_count(baskets, settings)
    floor = max(1, math.floor((min_count or first_proposal(baskets)) * (1 - MARGIN)))
    most = None if min_count else round(PROPOSED_ITEMSETS * KEPT_OF_PROPOSAL)
    try:
        search = search_itemsets(database, baskets, named, settings, floor, most)
    except SearchTooLargeError:
        return None
    known = Known(_found(search), Floors(search.pairs_from, search.min_count))
    return (search.found, known) if _needed(database, baskets, settings, known) else None


def update_counts(
    database: Database, baskets: Baskets, settings: SearchSettings, named: NamedItems, base: Known, delta: Delta
) -> tuple[WorkTable, int] | None:
    """Today's counts, and how many had to be counted in all baskets; None if the base does not reach low enough."""
    progress.info("Updating the counts")
    changes = [(sign, count_itemsets(database, side, base.table)) for sign, side in delta.changes()]
    updated = database.materialize(render("mining/refresh/counts:updated", known=base.table, changes=changes))
    needed = _needed(database, baskets, settings, replace(base, table=updated))
    if needed is None:
        return None
    # An itemset below a floor needs this many of the added baskets to reach the min count.
    least = Floors(*(count - floor + 1 for count, floor in zip(needed, base.floors, strict=True)))
    if delta.added.count < min(least):
        return updated, 0
    limit = min(settings.max_itemsets, max(FEW_ITEMSETS, 2 * updated.rows))
    try:
        found = _search_added(
            Search(database, Itemsets(delta.added, min(least)), replace(settings, max_itemsets=limit), named), least
        )
    except SearchTooLargeError:
        return None
    values = {"found": found, "known": updated, "baskets": baskets, "least_added": least, "needed": needed}
    risen = database.materialize(render("mining/refresh/counts:risen", **values))
    counts = count_itemsets(database, baskets, risen)
    return database.append(updated, render("mining/refresh/counts:with_risen", risen=risen, counts=counts)), risen.rows


def _needed(database: Database, baskets: Baskets, settings: SearchSettings, known: Known) -> Floors | None:
    """The counts from which the search must know every itemset; None if they lie below the floors."""
    if min_count := given_count(baskets, settings):
        needed = Floors(min_count, min_count)
    else:
        # More itemsets can only raise a proposal, so the known ones give a lower bound.
        start = first_proposal(baskets)
        proposal = database.row(
            render("mining/refresh/counts:proposal", known=known.table, start=start, most=PROPOSED_ITEMSETS)
        )
        if proposal["pairs"] < ENOUGH_PAIRS:
            return None
        needed = Floors(start, max(start, proposal["min_count"]))
    return needed if needed.pairs >= known.floors.pairs and needed.larger >= known.floors.larger else None


def _search_added(search: Search, least: Floors) -> WorkTable:
    search.find_pairs()
    if least.larger > search.min_count:
        search.raise_min_count(least.larger)
    search.finish()
    return _found(search)


def _found(search: Search) -> WorkTable:
    return search.database.materialize(render("mining/refresh/counts:found", frequent=search.found, pairs=search.pairs))
