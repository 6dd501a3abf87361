"""The one counter of given itemsets on given baskets, in all or by stratum."""

from __future__ import annotations

import math
from dataclasses import dataclass

from basket.db.database import Database
from basket.db.dialect import WORD_BITS
from basket.db.quoting import Sql
from basket.db.templates import Query, bracketed, render
from basket.db.work_tables import WorkTable
from basket.mining.baskets import Baskets
from basket.mining.bitmaps import partitions
from basket.mining.itemsets import KnownCounts

ENTRIES_PER_PART = 2_000_000  # baskets are taken a part at a time, so that memory does not grow with the data
ITEMSETS_PER_WORD = 400  # a wider block counts faster, but takes longer to plan and to build
ITEMSETS_PER_JOIN = 3_000  # fewer are counted sooner with the longer ones than a join of their own is planned


@dataclass(frozen=True)
class Strata:
    expression: Query  # an integer from the columns of a basket
    count: int  # all strata are below this


@dataclass(frozen=True)
class EarlierCounts:
    """Counts by stratum on an earlier state of the baskets, and the baskets added (1) and removed (-1) since."""

    table: WorkTable  # (items, stratum, count)
    changes: list[tuple[int, Baskets]]


@dataclass(frozen=True)
class Counts:
    """Counts that are at hand before the search, and need not be made again. A full run has none."""

    known: KnownCounts | None = None  # for the search
    by_size: EarlierCounts | None = None  # for the judging


def size_strata(baskets: Baskets) -> Strata:
    longest = max(baskets.lengths, default=1)
    count = longest + 1 if longest <= 10 else 12 + math.ceil(math.log(longest / 10, 1.2))
    return Strata(render("mining/counting/strata:by_size", baskets=baskets), count)


def stratum_sizes(database: Database, baskets: Baskets, strata: Strata) -> WorkTable:
    """(group_id, stratum, count, size): the number of baskets in each stratum, and their mean size."""
    return database.materialize(render("mining/counting/strata:sizes", baskets=baskets, strata=strata))


def count_itemsets(
    database: Database,
    baskets: Baskets,
    itemsets: WorkTable,
    strata: Strata | None = None,
    earlier: EarlierCounts | None = None,
) -> WorkTable:
    """From (key, items), best with the rarest item first, to (key, stratum, count). Counts of 0 are left out.

    Without `strata`, the stratum is 0. An itemset that `earlier` has is counted only in the baskets that changed.
    """
    with database.scope() as scope:
        if earlier is None:
            return scope.keep(_count(database, baskets, itemsets, strata))
        known, new = (
            database.materialize(
                render("mining/counting/listed:found_in", itemsets=itemsets, earlier=earlier.table, found=found)
            )
            for found in (True, False)
        )
        changes = [(sign, _count(database, changed, known, strata)) for sign, changed in earlier.changes]
        changes.append((1, _count(database, baskets, new, strata)))
        values = {"itemsets": known, "earlier": earlier.table, "changes": changes}
        return scope.keep(database.materialize(render("mining/counting/listed:brought_up_to_date", **values)))


def size_ranges(database: Database, itemsets: WorkTable) -> list[tuple[int, int]]:
    """Each is joined apart: most itemsets are short, and should not pay for the joins of the longest."""
    sizes = database.rows(render("mining/counting/listed:sizes", itemsets=itemsets)) if itemsets.rows else []
    ranges: list[tuple[int, int]] = []
    waiting = 0  # itemsets in the last range
    for row in sizes:
        size = row["size"]
        if ranges and ranges[-1][1] > 2 and waiting < ITEMSETS_PER_JOIN:
            ranges[-1], waiting = (ranges[-1][0], size), waiting + row["itemsets"]
        else:
            ranges, waiting = [*ranges, (size, size)], row["itemsets"]
    return ranges


def _count(database: Database, baskets: Baskets, itemsets: WorkTable, strata: Strata | None) -> WorkTable:
    ranges = size_ranges(database, itemsets)
    no_counts = render("mining/counting/listed:no_counts", itemsets=itemsets)
    if not ranges or not baskets.count:
        return database.materialize(no_counts)
    parts = 1 if database.memory_limit is None else max(1, round(baskets.entries / ENTRIES_PER_PART))
    step = math.ceil(baskets.count / parts)
    words = _words(database, step // (strata.count if strata else 1), itemsets.rows)
    wanted = render("mining/counting/listed:wanted_bitmaps", itemsets=itemsets)
    values = {
        "itemsets": itemsets,
        "size_ranges": ranges,
        "stratum": Sql("e1.stratum") if strata else 0,
        "words": words,
    }
    counts = None
    for start in range(0, baskets.count, step):
        part = {"baskets": baskets.table, "words": words, "span": range(start, start + step) if parts > 1 else None}
        with database.scope() as scope, database.hinted("joins_as_written"):
            positions = strata and database.materialize(render("mining/counting/positions", strata=strata, **part))
            query = render("mining/counting/global_bitmaps", positions=positions, wanted=wanted, shortest=1, **part)
            bitmaps = database.materialize_shares(query, baskets.entries / parts)
            values |= {"bitmaps": bitmaps, "partitions": partitions(database, bitmaps.rows)}
            query = render("mining/counting/itemsets", so_far=counts or bracketed(no_counts), **values)
            counts = scope.keep(database.supersede(counts, query))
    assert counts is not None
    return counts


def _words(database: Database, baskets_in_stratum: int, itemsets: int) -> int:
    """In a block of a bitmap."""
    filled = baskets_in_stratum // WORD_BITS
    words = min(database.dialect.costs.usual_words, filled)
    if not database.dialect.bit_strings:  # each word is a column, to be planned and built
        words = min(words, filled // 2, itemsets // ITEMSETS_PER_WORD)
    return max(1, words)
