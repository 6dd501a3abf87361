"""Foresees a search that would explode, and finds settings that keep it within its limit."""

from __future__ import annotations

import math
from bisect import bisect_right

from basket.db.database import Database
from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.errors import SearchTooLargeError
from basket.mining.bitmaps import Bitmaps

PROBED_CANDIDATES = 20_000
MOST_RANKS = 2_000


def subsets(items: int, largest: int | None) -> int:
    """How many subsets, the empty one too, have at most `largest` of that many items."""
    return sum(math.comb(items, size) for size in range(min(items, items if largest is None else largest) + 1))


def most_items(max_length: int | None, room: int) -> int:
    """How many items surely give at most `room` itemsets."""
    return bisect_right(range(1, room + 1), room + 1, key=lambda items: subsets(items, min(max_length or 64, 64)))


def estimate_rest(
    bitmaps: Bitmaps, below: WorkTable, size: int, min_count: int, max_length: int | None, enough: float
) -> float:
    """About how many itemsets of `size` and more there are, from a weighted sample of the search tree.

    Stops once the estimate passes `enough`.
    """
    database, total, probe = bitmaps.database, 0.0, None
    with database.scope():
        while total <= enough and size <= (max_length or size):
            values = {"level": below, "probe": probe, "size": size, "budget": PROBED_CANDIDATES}
            candidates = database.materialize(render("mining/search/probe_candidates", **values), numbered=True)
            if not candidates.rows:
                break
            counts = bitmaps.count(candidates, size, parent="parent")
            probe = database.materialize(
                render("mining/search/probe", probe_candidates=candidates, counts=counts, min_count=min_count)
            )
            total += database.value(render("mining/statistics:probe_weight", probe=probe))
            size += 1
    return total


def safe_count(database: Database, level: WorkTable, size: int, max_length: int | None, room: int) -> int | None:
    """The lowest min count at which there are surely at most `room` itemsets of `size` and more.

    Needs that level complete. None if the present count is safe.
    """
    ways: list[int] = []
    for before in range(MOST_RANKS):
        ways.append(subsets(before, None if max_length is None else max_length - size))
        if ways[-1] > room:
            break
    return database.value(render("mining/search/safe_count", level=level, size=size, ways=ways, room=room))


def too_large(expected: float, limit: int, at: int, min_count: int, max_length: int | None) -> SearchTooLargeError:
    """`min_count` keeps the search within the limit, and so does `max_length` at the present count."""
    shorter = "" if max_length is None else f", or --max-length {max_length}"
    return SearchTooLargeError(
        f"At a min count of {at:,} the search would find {float(f'{expected:.2g}'):,.0f} itemsets or more; the limit "
        f"is {limit:,}. Pass --min-count {min_count}{shorter}. To go on all the same, raise --max-itemsets.",
        min_count=min_count,
        max_length=max_length,
    )
