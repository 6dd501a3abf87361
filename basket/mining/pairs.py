"""Counts pairs straight from the baskets, into the work table `pairs`."""

from __future__ import annotations

from collections.abc import Iterator

from basket.db.database import Database
from basket.db.templates import render, work
from basket.mining.baskets import FEW_LINES_PER_THREAD, Baskets
from basket.mining.covers import build_covers, grouping_in_arrays
from basket.mining.planner import Band, PairPlan, global_layout, plan_pairs

BANDS = 256
FEW_PAIRS = 2_000


def choose_pair_plan(database: Database, baskets: Baskets, items: int, min_count: int, forced: str | None) -> PairPlan:
    bands = [Band(**row) for row in database.rows(render("mining/item_bands", width=items // BANDS + 1))]
    return plan_pairs(database.dialect.costs, baskets, bands, min_count, database.memory_limit, forced)


def count_pairs(database: Database, baskets: Baskets, plan: PairPlan, min_count: int) -> Iterator[int]:
    """Yields the number of frequent pairs so far after each batch, so that the caller can stop."""
    covers = None
    if plan.long_from is not None:
        if plan.long_from:
            database.run(render("mining/long_baskets", baskets=baskets, long_from=plan.long_from))
            database.run(render("mining/in_long"))
        long_baskets = work("long_baskets") if plan.long_from else baskets.table
        layout = global_layout(database.dialect.costs, plan.long_baskets, plan.long_entries)
        covers = build_covers(database, layout, long_baskets, work("level", 1), 1, shortest=2)
    found, values = 0, {"baskets": baskets, "min_count": min_count}
    for batch in plan.batches:
        few_baskets = baskets.entries < FEW_LINES_PER_THREAD * database.threads
        with grouping_in_arrays(database, batch.dense):
            candidates = database.value(
                render("mining/pair_candidates", plan=plan, batch=batch, few_baskets=few_baskets, **values)
            )
        if covers is not None:
            covers.count(work("pair_candidates"), 2, parent="i1", light=candidates < FEW_PAIRS)
        found += database.value(render("mining/pairs", first=batch.start == 0, counted=plan.method, **values))
        yield found
    database.drop(work("pair_candidates"), work("long_baskets"))
