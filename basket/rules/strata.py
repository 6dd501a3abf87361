"""Counts itemsets by basket size, into the work table `profiles`."""

from __future__ import annotations

import math

from basket.db.database import Database
from basket.db.dialect import WORD_BITS
from basket.db.quoting import Sql
from basket.db.templates import render
from basket.mining.baskets import Baskets
from basket.mining.covers import MOST_LANES

SETS_PER_WORD = 400  # a wider block counts faster, but takes longer to plan and to build


def strata_of(baskets: Baskets) -> int:
    """A number above that of any stratum; see sql/judging/_sets.sql."""
    longest = max(baskets.lengths, default=1)
    return longest + 1 if longest <= 10 else 12 + math.ceil(math.log(longest / 10, 1.2))


def lanes(database: Database) -> int:
    return min(database.threads, MOST_LANES)


def build_bitmaps(database: Database, table: Sql, baskets: Baskets, words: int, *, grouped: bool = False) -> None:
    """Fill `places`, and `bitmaps` for the items of the work table `sets`. With `grouped`, `table` has a `group_id`."""
    database.run(render("judging/places", baskets=table, words=words, grouped=grouped, strata=strata_of(baskets)))
    database.run(render("judging/bitmaps", baskets=table, words=words))


def count_by_size(database: Database, table: Sql, baskets: Baskets, groups: int = 0) -> None:
    """Count the itemsets of the work table `sets` in `table`, which holds `baskets` or some of them."""
    sets = database.row(render("judging/set_sizes"))
    words_in_cell = baskets.count // (strata_of(baskets) * max(groups, 1) * WORD_BITS)
    words = min(database.dialect.costs.usual_words, words_in_cell)
    if not database.dialect.bit_strings:  # each word is a column, to be planned and built
        words = min(words, words_in_cell // 2, sets["sets"] // SETS_PER_WORD)
    words = max(1, words)
    build_bitmaps(database, table, baskets, words, grouped=groups > 0)
    spans = [(1, 1), (2, 2), (3, sets["longest"])][: sets["longest"]]
    database.run(render("judging/profiles", spans=spans, words=words, lanes=lanes(database)))
