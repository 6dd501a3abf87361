"""Keeps each product's strongest partners, so that the whole range gets recommendations."""

from __future__ import annotations

import logging
import math
from typing import TYPE_CHECKING

from basket.db.templates import Query, all_rows, render
from basket.db.work_tables import WorkTable
from basket.runs.findings import Findings
from basket.sequences.histories import end_of_data

if TYPE_CHECKING:
    from basket.lines.lines import Lines
    from basket.mining.mine import Mined
    from basket.mining.visits import Visits

progress = logging.getLogger("basket.progress")

PARTNERS = 20
LEAST_COUNT = 2
HALF_LIFE_DAYS = 120
ADDED_BASKETS = 2
# The budget of pairs to weigh. Large baskets hold most of the pairs and say least about any of them.
PAIRS_PER_ENTRY, FEWEST_PAIRS, MOST_PAIRS = 5, 4_000_000, 30_000_000
PAIRS_PER_PART = 8_000_000
BYTES_PER_PAIR = 150


def find_partners(mined: Mined, lines: Lines, visits: Visits | None) -> Findings:
    """What recommending needs beside the rules."""
    search, settings = mined.search, mined.search.settings
    tables: dict[str, Query] = {}
    if settings.exclude:
        tables["stored_excluded_items"] = render("recommend/listed:excluded_items", search=search)
    # A proposed support is for reading. The user's own limits stand.
    if settings.proposes_support and not (settings.lhs or settings.rhs) and settings.max_length != 1:
        progress.info("Finding each product's partners")
        with search.database.scope() as scope, search.database.hinted("joins_as_written"):
            tables["stored_partner_rules"] = all_rows(scope.keep(_partner_rules(mined, lines, visits)))
    return Findings(tables=tables)


def _partner_rules(mined: Mined, lines: Lines, visits: Visits | None) -> WorkTable:
    search, database, baskets = mined.search, mined.search.database, mined.search.baskets

    def step(name: str, **values: object) -> WorkTable:
        return database.materialize(render(f"recommend/partners/{name}", **values))

    products = database.row(render("mining/statistics:products", baskets=baskets.table))
    budget = min(max(PAIRS_PER_ENTRY * products["entries"], FEWEST_PAIRS), MOST_PAIRS)
    recency = {"visits": visits, "end": end_of_data(database, visits), "half_life": HALF_LIFE_DAYS}
    weights = step("weights", baskets=baskets, key=lines.basket_key, budget=budget, **recency)
    entries = step("entries", search=search, weights=weights, least=LEAST_COUNT)
    memory = database.memory_limit
    at_most = min(budget, products["pairs"])
    parts = 1 if memory is None else max(1, math.ceil(at_most / min(PAIRS_PER_PART, memory // BYTES_PER_PAIR)))
    pairs = database.materialize_parts(
        render("recommend/partners/pairs", entries=entries, least=LEAST_COUNT, part=part, parts=parts)
        for part in range(parts)
    )
    values = {"items": baskets.items, "most": PARTNERS, "added": ADDED_BASKETS}
    strongest = step("strongest", pairs=pairs, entries=entries, weights=weights, **values)
    confidence = None if search.settings.min_confidence is None else mined.confidence
    return step("rules", strongest=strongest, entries=entries, baskets=baskets, confidence=confidence)
