"""Ranks items for carts by the votes of rules; sql/recommend/_ranking.sql is the method."""

from __future__ import annotations

import logging
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from basket.db.database import Database
from basket.db.templates import Query, render
from basket.db.work_tables import WorkTable
from basket.recommend.settings import DEFAULT_TOP

if TYPE_CHECKING:
    import pyarrow as pa

progress = logging.getLogger("basket.progress")

# A line of a cart draws some tens of votes. Carts are ranked a part at a time, so that memory stays level.
LINES_PER_PART = 200_000
BYTES_PER_LINE = 10_000


@dataclass(frozen=True)
class Recommender:
    database: Database
    items: Query  # a SELECT of item, kind, label, count, excluded
    rules: Query  # a SELECT of lhs, rhs, count, lhs_count, rhs_count, baskets, with the sides as they are stored
    top: int = DEFAULT_TOP
    without: tuple[str, ...] = ()  # never recommended

    def for_cart(self, cart: list[str]) -> pa.Table:
        return self.database.arrow(render("recommend/for_cart", recommender=self, cart=cart))

    def for_carts(self, carts: WorkTable) -> WorkTable:
        """The recommendations for a table of a cart's number and an item."""
        memory, table = self.database.memory_limit, None
        parts = 1 if memory is None else max(1, math.ceil(carts.rows / min(LINES_PER_PART, memory // BYTES_PER_LINE)))
        for part in range(parts):
            progress.info("Recommending: part %d of %d", part + 1, parts)
            query = render("recommend/for_carts", recommender=self, carts=carts, part=part, parts=parts)
            table = self.database.append(table, query)
        assert table is not None
        return table
