"""Counts pairs straight from the baskets."""

from __future__ import annotations

from collections.abc import Iterator

from basket.db.database import Database
from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.mining.baskets import FEW_LINES_PER_THREAD, Baskets
from basket.mining.bitmaps import build_bitmaps, grouping_in_arrays
from basket.mining.pair_plan import Band, PairPlan, plan_pairs
from basket.mining.planner import global_layout

BANDS = 256
FEW_PAIRS = 2_000


def choose_pair_plan(
    database: Database, baskets: Baskets, items: WorkTable, min_count: int, forced: str | None
) -> PairPlan:
    bands = database.rows(render("mining/statistics:item_bands", items=items, width=items.rows // BANDS + 1))
    costs = database.dialect.costs
    return plan_pairs(costs, baskets, [Band(**band) for band in bands], min_count, database.memory_limit, forced)


def count_pairs(
    database: Database, baskets: Baskets, items: WorkTable, plan: PairPlan, min_count: int
) -> Iterator[WorkTable]:
    """Yields the frequent pairs (i1, i2, count) of the frequent `items` after each batch, so the caller can stop."""
    bitmaps = in_long = pairs = None
    if plan.long_from is not None:
        long = baskets.table
        if plan.long_from:
            query = render("mining/pairs/on_bitmaps:long_baskets", baskets=long, long_from=plan.long_from)
            long = database.materialize(query, numbered=True)
            in_long = database.materialize(render("mining/pairs/on_bitmaps:in_long_baskets", items=items, baskets=long))
        layout = global_layout(database.dialect.costs, plan.long_baskets, plan.long_entries)
        bitmaps = build_bitmaps(database, layout, long, items, 1, shortest=2)
    values = {"baskets": baskets, "items": items, "min_count": min_count}
    few_baskets = baskets.entries < FEW_LINES_PER_THREAD * database.threads
    from_lists = render("mining/pairs/from_lists", plan=plan, few_baskets=few_baskets, in_long=in_long, **values)
    for batch in plan.batches:
        with database.scope() as scope:
            with database.hinted("many_dense_groups") if batch.sharing else grouping_in_arrays(database, batch.dense):
                if plan.long_from == 0:
                    query = render("mining/pairs/on_bitmaps:all_pairs", items=items, batch=batch)
                    candidates = database.materialize(query, numbered=True)
                else:
                    query = from_lists.with_values(batch=batch)
                    candidates = database.materialize_shares(query, baskets.entries, numbered=True)
            counts = bitmaps and bitmaps.count(candidates, 2, parent="i1", light=candidates.rows < FEW_PAIRS)
            frequent = render("mining/pairs/frequent", candidates=candidates, on_bitmaps=counts, **values)
            pairs = scope.keep(database.append(pairs, frequent, numbered=True))
        yield pairs
