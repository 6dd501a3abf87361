"""Keeps each product's strongest partners, so that the whole range gets recommendations.

A basket weighs 1 / √products, halving with age, and a partner's strength is that of a rule on those weights. Partners
are chosen in the baskets of most weight for their size, within a budget of pairs, and are then counted in all baskets.
They rank before the product's other rules. A user's own --min-confidence holds for them too.
"""

from __future__ import annotations

import logging
import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from basket.db.database import Database
from basket.db.templates import Query, all_rows, render
from basket.db.work_tables import Columns, WorkTable
from basket.mining.baskets import Baskets
from basket.mining.focus import NamedItems
from basket.mining.settings import SearchSettings
from basket.mining.visits import Visits
from basket.recommend.stopped import find_stopped
from basket.runs.findings import Findings
from basket.sequences.histories import end_of_data
from basket.settings import exact

progress = logging.getLogger("basket.progress")

PARTNERS = 20
LEAST_COUNT = 2
HALF_LIFE_DAYS = 120
ADDED_BASKETS = 2
# The budget of pairs to weigh. Large baskets hold most of the pairs and say least about any of them.
PAIRS_PER_ENTRY, FEWEST_PAIRS, MOST_PAIRS = 5, 4_000_000, 30_000_000
PAIRS_PER_PART = 1_500_000  # few enough to be counted mostly in the cache
MOST_PARTS_BY_CHOICE = 8  # as each reads all entries
BYTES_PER_PAIR = 150


@dataclass(frozen=True)
class Partners:
    """What recommending needs beside the rules."""

    rules: Annotated[
        WorkTable | None, Columns("baskets", "lhs", "rhs", "count", "lhs_count", "rhs_count", "strength", "proven")
    ]
    excluded: Annotated[Query | None, Columns("item")]  # a SELECT of the items that are never recommended
    stopped: Annotated[WorkTable | None, Columns("item")]  # not recommended either, but in a cart they lead to others

    def findings(self) -> Findings:
        tables = {"stored_excluded_items": self.excluded, "stored_partner_rules": self.rules and all_rows(self.rules)}
        tables["stored_stopped_items"] = self.stopped and all_rows(self.stopped)
        return Findings(tables={name: rows for name, rows in tables.items() if rows})


def find_partners(
    database: Database, baskets: Baskets, visits: Visits | None, named: NamedItems, settings: SearchSettings
) -> Partners:
    excluded = render("recommend/listed:excluded_items", items=baskets.items, named=named) if named.exclude else None
    stopped = find_stopped(database, baskets, visits)
    # A proposed support is for reading. The user's own limits stand.
    if not settings.proposes_support or named.lhs or named.rhs or settings.max_length == 1:
        return Partners(None, excluded, stopped)
    progress.info("Finding each product's partners")
    confidence = None if settings.min_confidence is None else exact(settings.min_confidence)
    with database.scope() as scope, database.hinted("joins_as_written"):
        rules = scope.keep(_partner_rules(database, baskets, visits, named, stopped, confidence))
    return Partners(rules, excluded, stopped)


def _partner_rules(
    database: Database,
    baskets: Baskets,
    visits: Visits | None,
    named: NamedItems,
    stopped: WorkTable | None,
    confidence: Fraction | None,
) -> WorkTable:
    def step(name: str, **values: object) -> WorkTable:
        return database.materialize(render(f"recommend/partners/{name}", **values))

    sold = database.row(render("mining/statistics:products", baskets=baskets.table))
    budget = min(max(PAIRS_PER_ENTRY * sold["entries"], FEWEST_PAIRS), MOST_PAIRS)
    recency = {"visits": visits, "end": end_of_data(database, visits), "half_life": HALF_LIFE_DAYS}
    weights = step("weights", baskets=baskets, budget=budget, **recency)
    entries = step("entries", baskets=baskets, named=named, weights=weights, least=LEAST_COUNT)
    memory = database.memory_limit
    at_most = min(budget, sold["pairs"])
    per_part = max(PAIRS_PER_PART, at_most / MOST_PARTS_BY_CHOICE)
    parts = 1 if memory is None else max(1, math.ceil(at_most / min(per_part, memory // BYTES_PER_PAIR)))
    query = render("recommend/partners/pairs", entries=entries, least=LEAST_COUNT, parts=parts)
    if parts == 1:
        pairs = database.materialize_shares(query.with_values(part=0), at_most)
    else:
        pairs = database.materialize_parts(query.with_values(part=part, share=None) for part in range(parts))
    products = step("products", entries=entries, weights=weights, items=baskets.items, added=ADDED_BASKETS)
    strongest = step("strongest", pairs=pairs, products=products, stopped=stopped, most=PARTNERS)
    values = {"baskets": baskets, "neighbours": max(2 * sold["pairs"], 1), "confidence": confidence}
    return step("rules", strongest=strongest, entries=entries, products=products, **values)
