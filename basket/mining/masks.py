"""Head masks: for each root, the distinct sets of partners in its baskets, and counting candidates on them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

from basket.db.database import Database
from basket.db.quoting import Sql
from basket.db.templates import render
from basket.db.work_tables import Columns, WorkTable
from basket.mining.bitmaps import Layout, build_in_parts, partitions


@dataclass(frozen=True)
class Masks:
    """An itemset's root is its rarest item, and the others are the root's partners."""

    database: Database
    layout: Layout
    table: Annotated[WorkTable, Columns("family", "m0", "weight")]
    partners: Annotated[WorkTable, Columns("root", "partner", "word", "flag")]
    words: int  # in a mask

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
        """As `Bitmaps.count`, for three items or more."""
        values = {"masks": self.table, "partners": self.partners, "words": self.words, "least": at_least}
        values |= {"candidates": candidates, "size": size, "parent": Sql(parent), "wanted": Sql(wanted)}
        cuts = 1 if light else partitions(self.database, self.table.rows)
        return self.database.materialize(render("mining/counting/on_masks", partitions=cuts, **values))

    def drop(self) -> None:
        self.database.drop(self.table, self.partners)


def build_masks(
    database: Database, layout: Layout, baskets: WorkTable, itemsets: WorkTable, size: int, shortest: int
) -> Masks:
    """Masks for all that these itemsets are made of, good for counting itemsets of `shortest` items or more."""
    partners = database.materialize(render("mining/counting/_masks:partners", itemsets=itemsets, size=size))
    words = database.value(render("mining/counting/_masks:words", partners=partners))
    query = render("mining/counting/masks", baskets=baskets, partners=partners, words=words, shortest=shortest)
    return Masks(database, layout, build_in_parts(database, layout, query), partners, words)
