"""Keeps the counts of itemsets, in the work tables `known_<size>`, complete above the min count.

The base holds every itemset that reached a floor below the min count. The counts of those follow from the added and
removed baskets. Any other had at most floor - 1, so it is frequent today only if the added baskets make up the rest.
"""

from __future__ import annotations

import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from basket.db.database import Database
from basket.db.quoting import Sql
from basket.db.templates import render, work
from basket.errors import SearchTooLargeError
from basket.mining import planner
from basket.mining.apriori import Search
from basket.mining.baskets import Baskets
from basket.mining.covers import build_covers
from basket.mining.refresh.baskets import Delta
from basket.mining.settings import MineSettings
from basket.mining.thresholds import ENOUGH_PAIRS, PROPOSED_ITEMSETS, find_itemsets, first_proposal, given_count

progress = logging.getLogger("basket.progress")

MARGIN = 0.1  # of the floor below the min count
KEPT_OF_PROPOSAL = 1.5  # the base of a proposed support holds this multiple of the itemsets
FEW_ITEMSETS = 20_000  # so many may always be found in the added baskets


class Floors(NamedTuple):
    """The two differ under a proposed support, which rises after the pairs are counted."""

    pairs: int
    larger: int


@dataclass
class Known:
    """The work tables hold all itemsets that reached `floors` in the base."""

    floors: Floors
    rows: dict[int, int]  # by size, from 2 on

    def tables(self) -> dict[int, Sql]:
        return {size: work("known", size) for size, rows in self.rows.items() if rows}


def is_covered(settings: MineSettings) -> bool:
    """--top-k and --rhs search only a part of the itemsets or of the baskets, which today's counts choose."""
    steered = settings.top_k is not None or settings.rhs or (settings.lhs and settings.proposes_support)
    return not steered and settings.max_length != 1


def search_base(database: Database, baskets: Baskets, settings: MineSettings) -> tuple[Search, Known] | None:
    """Search below the min count. None where that finds too much, or too little to settle a proposal."""
    min_count = given_count(baskets, settings)
    floor = max(1, math.floor((min_count or first_proposal(baskets)) * (1 - MARGIN)))
    most = None if min_count else round(PROPOSED_ITEMSETS * KEPT_OF_PROPOSAL)
    try:
        search = find_itemsets(database, baskets, settings, floor, most)
    except SearchTooLargeError:
        return None
    known = Known(Floors(floor, search.min_count), {})
    for size in range(2, max(search.longest, 2) + 1):
        known.rows[size] = _copy_found(database, size, work("known", size), found=size <= len(search.levels))
    return (search, known) if _needed(database, baskets, settings, known) else None


def update_counts(
    database: Database, baskets: Baskets, settings: MineSettings, known: Known, delta: Delta
) -> int | None:
    """Returns how many itemsets had to be counted in all baskets; None if the base cannot vouch for this run."""
    progress.info("Updating the counts")
    for sign, side in delta.sides():
        for size in _count(database, side, known.tables(), settings):
            database.run(render("mining/refresh/add_counts", size=size, sign=sign))
    needed = _needed(database, baskets, settings, known)
    if needed is None:
        return None
    try:
        risen = _find_risen(database, delta.added, settings, known, needed)
    except SearchTooLargeError:
        return None
    for size in _count(database, baskets, {size: work("risen", size) for size in risen}, settings):
        _extend(database, known, size)
        known.rows[size] += database.value(render("mining/refresh/add_risen", size=size))
    return sum(risen.values())


def offer_to_search(database: Database, known: Known) -> int:
    """Returns what `Search.known` takes. The last table is empty, so that the search ends as a full one does."""
    database.run(render("mining/refresh/known_items"))
    _extend(database, known, max(known.rows) + 1)
    return max(known.rows)


def _extend(database: Database, known: Known, longest: int) -> None:
    for size in range(max(known.rows) + 1, longest + 1):
        known.rows[size] = _copy_found(database, size, work("known", size), found=False)


def _needed(database: Database, baskets: Baskets, settings: MineSettings, known: Known) -> Floors | None:
    """The counts from which the search must know every itemset; None if they lie below the floors."""
    if min_count := given_count(baskets, settings):
        needed = Floors(min_count, min_count)
    else:
        # More itemsets can only raise a proposal, so the known ones give a lower bound.
        start = first_proposal(baskets)
        proposal = database.row(
            render("mining/refresh/proposal", start=start, sizes=known.rows, most=PROPOSED_ITEMSETS)
        )
        if proposal["pairs"] < ENOUGH_PAIRS:
            return None
        needed = Floors(start, max(start, proposal["min_count"]))
    return needed if needed.pairs >= known.floors.pairs and needed.larger >= known.floors.larger else None


def _find_risen(
    database: Database, added: Baskets, settings: MineSettings, known: Known, needed: Floors
) -> dict[int, int]:
    """Fill the work tables `risen_<size>` with what the added baskets may have lifted from below the floors."""
    least = Floors(*(count - floor + 1 for count, floor in zip(needed, known.floors, strict=True)))
    if added.count < min(least):
        return {}
    limit = min(settings.max_itemsets, max(FEW_ITEMSETS, 2 * sum(known.rows.values())))
    search = Search(database, added, replace(settings, max_itemsets=limit), min(least))
    search.find_pairs()
    if least.larger > search.min_count:
        search.raise_min_count(least.larger)
    while search.find_next_level():
        pass
    risen = {}
    for size in range(2, len(search.levels) + 1):
        which = 0 if size == 2 else 1
        limits = {"known": known.tables().get(size), "needed": needed[which], "least_added": least[which]}
        if rows := database.value(
            render("mining/refresh/found", size=size, into=work("risen", size), found=True, **limits)
        ):
            risen[size] = rows
    return risen


def _copy_found(database: Database, size: int, into: Sql, *, found: bool) -> int:
    return database.value(render("mining/refresh/found", size=size, into=into, found=found, known=None, needed=None))


def _count(database: Database, baskets: Baskets, tables: dict[int, Sql], settings: MineSettings) -> Iterator[int]:
    """Yields each size while the work table `counts` holds the counts of that table's itemsets."""
    if not tables:
        return
    costs = database.dialect.costs
    whole = planner.global_layout(costs, baskets.count, baskets.entries)
    groups = [(whole, tables)]
    if larger := {size: table for size, table in tables.items() if size > 2}:
        workload = planner.Workload(
            **database.row(render("mining/refresh/workload", tables=larger.values(), baskets=baskets))
        )
        built = whole if 2 in tables else None
        layout = planner.choose_layout(costs, baskets, workload, (3 + max(larger)) // 2, 1, built, settings.bitmaps)
        if layout != whole:
            groups = [(whole, {2: tables[2]} if 2 in tables else {}), (layout, larger)]
    for layout, group in groups:
        if group:
            parts = render("mining/refresh/parts", tables=group)
            covers = build_covers(database, layout, baskets.table, parts, 2, shortest=min(group))
            for size, table in group.items():
                covers.count(table, size, parent="parent")
                yield size
