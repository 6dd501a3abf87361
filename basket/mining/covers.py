"""Bitmaps of baskets in the work table `covers`, and counting candidates on them."""

from __future__ import annotations

import math
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from basket.db.database import Database
from basket.db.dialect import WORD_BITS
from basket.db.quoting import Sql
from basket.db.templates import Query, render

# Bitmaps are built, and joined, a part of the baskets at a time, so that memory does not grow with the data.
ENTRIES_PER_PART = 1_000_000
JOINED_BYTES = 48 * 2**20
MOST_LANES = 16


@dataclass(frozen=True)
class Layout:
    """Global bitmaps have a bit per basket; projected ones, per basket of an itemset's rarest item."""

    projected: bool
    words: int  # in a row
    baskets: int
    baskets_per_part: int

    @classmethod
    def of(cls, *, projected: bool, words: int, baskets: int, entries: int) -> Layout:
        parts = max(1, round(entries / ENTRIES_PER_PART))
        block = words * WORD_BITS
        return cls(projected, words, baskets, math.ceil(baskets / parts / block) * block)

    @property
    def kind(self) -> str:
        return "projected" if self.projected else "global"

    @property
    def parts(self) -> int:
        return math.ceil(self.baskets / self.baskets_per_part)

    @property
    def blocks_per_part(self) -> int:
        return self.baskets_per_part // (self.words * WORD_BITS)

    @property
    def blocks(self) -> int:
        return self.parts * self.blocks_per_part


@dataclass(frozen=True)
class Covers:
    database: Database
    layout: Layout
    rows: int

    def pieces(self, copies: int) -> int:
        """Into how many pieces to cut the bitmaps, so that this many copies of one fit in memory."""
        if self.database.memory_limit is None:
            return 1
        allowed = min(JOINED_BYTES, self.database.memory_limit // 8)
        return max(1, math.ceil(self.rows * (self.layout.words + 4) * 8 * copies / allowed))

    def count(
        self,
        candidates: Sql,
        size: int,
        *,
        parent: str,
        key: str = "rowid",
        wanted: str = "TRUE",
        light: bool = False,
        at_least: int = 0,
    ) -> None:
        """Fill the work table `counts`, by `key`. Candidates with equal `parent` share all items but the last.

        `light` says that there is so little to count that planning the statement is the larger cost. Counts below
        `at_least` are left out.
        """
        database, layout = self.database, self.layout
        step = math.ceil(layout.blocks / self.pieces(copies=min(size, 3)))
        if layout.projected:
            # A part's bits crowd into its first blocks.
            step = math.ceil(step / layout.blocks_per_part) * layout.blocks_per_part
        values = {
            "layout": layout,
            "candidates": candidates,
            "size": size,
            "parent": Sql(parent),
            "key": Sql(key),
            "wanted": Sql(wanted),
        }
        lanes = 0 if light else min(database.threads, MOST_LANES)
        with grouping_in_arrays(database, not light):
            for start in range(0, layout.blocks, step):
                blocks = range(start, start + step) if step < layout.blocks else None
                least = at_least if start + step >= layout.blocks else 0
                database.run(render("mining/count", least=least, blocks=blocks, lanes=lanes, **values))


def grouping_in_arrays(database: Database, dense: bool) -> AbstractContextManager[None]:
    """A large array beats a hash table only where most keys occur."""
    return database.hinted("dense_groups") if dense else nullcontext()


def build_covers(database: Database, layout: Layout, baskets: Sql, made_of: Query, size: int, shortest: int) -> Covers:
    """Bitmaps for the parts of the itemsets in `made_of`, good for counting itemsets of `shortest` items or more."""
    database.run(render("mining/atoms", projected=layout.projected, candidates=made_of, size=size))
    parts = [None] if database.memory_limit is None else range(layout.parts)
    values = {"layout": layout, "baskets": baskets, "shortest": shortest}
    return Covers(database, layout, sum(database.value(render("mining/covers", part=part, **values)) for part in parts))
