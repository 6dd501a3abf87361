"""Bitmaps of baskets, and counting a level's candidates on them."""

from __future__ import annotations

import math
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Literal

from basket.db.database import Database
from basket.db.dialect import WORD_BITS
from basket.db.quoting import Sql
from basket.db.templates import Template, render
from basket.db.work_tables import WorkTable

# Bitmaps are built, and joined, a part of the baskets at a time, so that memory does not grow with the data.
ENTRIES_PER_PART = 1_000_000
PARTS_IN_ONE_FOR_MASKS = 4  # masks take little memory, and repeat in each part
JOINED_BYTES = 48 * 2**20
MOST_PARTITIONS = 16
ROWS_PER_THREAD = 122_880  # DuckDB shares a table among threads in groups of so many rows

Kind = Literal["global", "projected", "masks"]


@dataclass(frozen=True)
class Layout:
    """Global bitmaps have a bit per basket; projected ones, per basket of an itemset's rarest item.

    Masks are no bitmaps of baskets, and use only the parts.
    """

    kind: Kind
    words: int  # in a row
    baskets: int
    entries: int
    baskets_per_part: int

    @classmethod
    def of(cls, kind: Kind, *, words: int, baskets: int, entries: int) -> Layout:
        parts = max(1, round(entries / ENTRIES_PER_PART / (PARTS_IN_ONE_FOR_MASKS if kind == "masks" else 1)))
        block = words * WORD_BITS
        return cls(kind, words, baskets, entries, math.ceil(baskets / parts / block) * block)

    @property
    def projected(self) -> bool:
        return self.kind == "projected"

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
class Bitmaps:
    database: Database
    layout: Layout
    table: WorkTable

    def pieces(self, copies: int) -> int:
        """Into how many pieces to cut the bitmaps, so that this many copies of one fit in memory."""
        if self.database.memory_limit is None:
            return 1
        allowed = min(JOINED_BYTES, self.database.memory_limit // 8)
        return max(1, math.ceil(self.table.rows * (self.layout.words + 4) * 8 * copies / allowed))

    def count(
        self,
        candidates: WorkTable,
        size: int,
        *,
        parent: str,
        wanted: str = "TRUE",
        light: bool = False,
        at_least: int = 0,
    ) -> WorkTable:
        """(candidate, count), by rowid. Candidates with equal `parent` share all items but the last.

        `light` says that there is so little to count that planning the statement is the larger cost. Counts below
        `at_least` are left out.
        """
        database, layout = self.database, self.layout
        step = math.ceil(layout.blocks / self.pieces(copies=min(size, 3)))
        if layout.projected:
            # The bits of a part lie mostly in its first blocks, so only whole parts make even pieces.
            step = math.ceil(step / layout.blocks_per_part) * layout.blocks_per_part
        values = {"bitmaps": self.table, "layout": layout, "candidates": candidates, "size": size, "light": light}
        values |= {"parent": Sql(parent), "wanted": Sql(wanted), "partitions": partitions(database)}
        counts = None
        with grouping_in_arrays(database, not light):
            for start in range(0, layout.blocks, step):
                blocks = range(start, start + step) if step < layout.blocks else None
                least = at_least if start + step >= layout.blocks else 0
                query = render("mining/counting/candidates", least=least, blocks=blocks, earlier=counts, **values)
                counts = database.supersede(counts, query)
        assert counts is not None
        return counts

    def drop(self) -> None:
        self.database.drop(self.table)


def partitions(database: Database, rows: int = 0) -> int:
    """Into how many parts to cut a table so that each thread has work. One with enough `rows` needs no cut."""
    return 1 if rows >= ROWS_PER_THREAD * database.threads else min(database.threads, MOST_PARTITIONS)


def grouping_in_arrays(database: Database, dense: bool) -> AbstractContextManager[None]:
    """A large array beats a hash table only where most keys occur."""
    return database.hinted("dense_groups") if dense else nullcontext()


def build_bitmaps(
    database: Database, layout: Layout, baskets: WorkTable, itemsets: WorkTable, size: int, shortest: int
) -> Bitmaps:
    """Bitmaps for all that these itemsets are made of, good for counting itemsets of `shortest` items or more."""
    wanted = database.materialize(
        render("mining/counting/wanted_bitmaps", projected=layout.projected, itemsets=itemsets, size=size)
    )
    values = {"layout": layout, "words": layout.words, "baskets": baskets, "wanted": wanted, "shortest": shortest}
    query = render(f"mining/counting/{layout.kind}_bitmaps", positions=None, **values)
    return Bitmaps(database, layout, build_in_parts(database, layout, query))


def build_in_parts(database: Database, layout: Layout, query: Template) -> WorkTable:
    """The template takes a `span` of the baskets where memory is ours to watch, and else a `share`."""
    if not database.memory_limit:
        return database.materialize_shares(query.with_values(span=None), layout.entries)
    step = layout.baskets_per_part
    spans = (range(start, start + step) for start in range(0, layout.baskets, step))
    return database.materialize_parts(query.with_values(span=span, share=None) for span in spans)
