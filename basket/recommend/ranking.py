"""Ranks items for carts by the votes of rules; sql/recommend/_ranking.sql is the method."""

from __future__ import annotations

import logging
import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from basket.db.database import Database
from basket.db.templates import Query, all_rows, render
from basket.db.work_tables import WorkTable
from basket.recommend.settings import DEFAULT_TOP
from basket.runs.findings import Findings

if TYPE_CHECKING:
    import pyarrow as pa

progress = logging.getLogger("basket.progress")

# A line of a cart draws some tens of votes. Carts are ranked a part at a time, so that memory stays level.
LINES_PER_PART = 200_000
BYTES_PER_LINE = 10_000


@dataclass(frozen=True)
class Carts:
    """Each query is a table, or a SELECT in brackets."""

    lines: Query  # (cart, item); a NULL item stands for an empty cart
    owners: Query  # (cart, customer_key)
    line_count: int


@dataclass(frozen=True)
class Recommender:
    database: Database
    items: Query  # a SELECT of item, kind, label, count, excluded
    rules: Query  # a SELECT of lhs, rhs, count, lhs_count, rhs_count, baskets, strength, as they are stored
    top: int = DEFAULT_TOP
    without: tuple[str, ...] = ()  # never recommended

    @classmethod
    def of_findings(cls, database: Database, found: Findings, top: int = DEFAULT_TOP) -> Self:
        """For a run that is not published yet."""
        table = found.tables.get
        items = render(
            "recommend/unpublished:items", items=table("stored_items"), excluded=table("stored_excluded_items")
        )
        rules = render(
            "recommend/unpublished:rules", rules=table("stored_rules"), partners=table("stored_partner_rules")
        )
        return cls(database, items, rules, top)

    def without_rules(self) -> Self:
        return replace(self, rules=render("recommend/unpublished:rules", rules=None, partners=None))

    def with_one_item_rules(self, least_count: int = 1) -> Self:
        return replace(self, rules=render("recommend/unpublished:of_one_item", rules=self.rules, least=least_count))

    def for_cart(self, cart: list[str]) -> pa.Table:
        return self.database.arrow(render("recommend/for_cart", recommender=self, cart=cart))

    def for_carts(self, carts: Carts) -> WorkTable:
        return self.in_parts("recommend/for_carts", carts)

    def in_parts(self, template: str, carts: Carts, **values: object) -> WorkTable:
        """The rows of a template that ranks the carts of one `part`."""
        memory, table = self.database.memory_limit, None
        parts = 1
        if memory is not None:
            parts = max(1, math.ceil(carts.line_count / min(LINES_PER_PART, memory // BYTES_PER_LINE)))
        values |= {"stored_voters": self._voters()}
        for part in range(parts):
            progress.info("Recommending: part %d of %d", part + 1, parts)
            query = render(template, recommender=self, carts=carts, part=part, parts=parts, **values)
            table = self.database.append(table, query)
        assert table is not None
        return table

    def _voters(self) -> WorkTable:
        """The rules are stored first, so that the planner knows how many they are."""
        rules = self.database.materialize(self.rules)
        return self.database.supersede(
            rules, render("recommend/voters", recommender=replace(self, rules=all_rows(rules)))
        )
