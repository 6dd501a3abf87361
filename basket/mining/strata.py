"""Counts itemsets by basket size, into the work table `profiles`."""

from __future__ import annotations

import math
from collections.abc import Iterator

from basket.db.database import Database
from basket.db.dialect import WORD_BITS
from basket.db.quoting import Sql
from basket.db.templates import render
from basket.mining.baskets import Baskets
from basket.mining.covers import MOST_LANES

ENTRIES_PER_PART = 2_000_000  # baskets are taken a part at a time, so that memory does not grow with the data
SETS_PER_WORD = 400  # a wider block counts faster, but takes longer to plan and to build


def strata_of(baskets: Baskets) -> int:
    """A number above that of any stratum; see sql/judging/_sets.sql."""
    longest = max(baskets.lengths, default=1)
    return longest + 1 if longest <= 10 else 12 + math.ceil(math.log(longest / 10, 1.2))


def lanes(database: Database) -> int:
    return min(database.threads, MOST_LANES)


def _parts(database: Database, baskets: Baskets) -> int:
    return 1 if database.memory_limit is None else max(1, round(baskets.entries / ENTRIES_PER_PART))


def bitmaps_in_parts(
    database: Database, table: Sql, baskets: Baskets, words: int, *, grouped: bool = False
) -> Iterator[int]:
    """Yields each part's number while `places` holds its baskets, and `bitmaps` their items of the work table `sets`.

    With `grouped`, `table` has a `group_id`.
    """
    parts = _parts(database, baskets)
    step = math.ceil(baskets.count / parts)
    for part in range(parts):
        values = {
            "baskets": table,
            "words": words,
            "span": range(part * step, (part + 1) * step) if parts > 1 else None,
        }
        database.run(render("judging/places", grouped=grouped, strata=strata_of(baskets), **values))
        database.run(render("judging/bitmaps", **values))
        yield part


def count_by_size(database: Database, table: Sql, baskets: Baskets, groups: int = 0) -> None:
    """Count the itemsets of the work table `sets` in `table`, which holds `baskets` or some of them."""
    sets = database.row(render("judging/set_sizes"))
    words_in_cell = baskets.count // (_parts(database, baskets) * strata_of(baskets) * max(groups, 1) * WORD_BITS)
    words = min(database.dialect.costs.usual_words, words_in_cell)
    if not database.dialect.bit_strings:  # each word is a column, to be planned and built
        words = min(words, words_in_cell // 2, sets["sets"] // SETS_PER_WORD)
    words = max(1, words)
    spans = [(1, 1), (2, 2), (3, sets["longest"])][: sets["longest"]]
    for part in bitmaps_in_parts(database, table, baskets, words, grouped=groups > 0):
        database.run(render("judging/profiles", spans=spans, words=words, lanes=lanes(database), adds=part > 0))
