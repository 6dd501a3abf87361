"""Finds settings that keep a search within its limit."""

from __future__ import annotations

import math
from bisect import bisect_right

from basket.db.database import Database
from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.errors import SearchTooLargeError

MOST_RANKS = 2_000


def subsets(items: int, largest: int | None) -> int:
    """How many subsets, the empty one too, have at most `largest` of that many items."""
    return sum(math.comb(items, size) for size in range(min(items, items if largest is None else largest) + 1))


def most_items(max_length: int | None, allowed: int) -> int:
    """How many items surely give at most `allowed` itemsets."""
    return bisect_right(range(1, allowed + 1), allowed + 1, key=lambda items: subsets(items, min(max_length or 64, 64)))


def safe_count(database: Database, level: WorkTable, size: int, max_length: int | None, allowed: int) -> int | None:
    """The lowest min count at which there are surely at most `allowed` itemsets of `size` and more.

    Needs that level complete. None if the present count is safe.
    """
    ways: list[int] = []
    for before in range(MOST_RANKS):
        ways.append(subsets(before, None if max_length is None else max_length - size))
        if ways[-1] > allowed:
            break
    return database.value(render("mining/search/safe_count", level=level, size=size, ways=ways, allowed=allowed))


def too_large(expected: float, limit: int, at: int, min_count: int, max_length: int | None) -> SearchTooLargeError:
    """`min_count` keeps the search within the limit, and so does `max_length` at the present count."""
    shorter = "" if max_length is None else f", or --max-length {max_length}"
    return SearchTooLargeError(
        f"At a min count of {at:,} the search would find {float(f'{expected:.2g}'):,.0f} itemsets or more; the limit "
        f"is {limit:,}. Pass --min-count {min_count}{shorter}. To go on all the same, raise --max-itemsets.",
        min_count=min_count,
        max_length=max_length,
    )
