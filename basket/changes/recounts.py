"""Counts, on today's baskets, the itemsets that the run before found and this one did not.

With those counts the view rule_changes tells a rule that slipped under a threshold from one that collapsed.
Itemsets are compared, not rules, as there are far fewer of them.
"""

from __future__ import annotations

import logging
from dataclasses import dataclass

from basket.db.database import Database
from basket.db.templates import Query, render, work
from basket.mining.covers import build_covers
from basket.mining.mine import Mined
from basket.mining.planner import global_layout
from basket.runs.runs import current_run
from basket.runs.schema import Results

progress = logging.getLogger("basket.progress")


@dataclass(frozen=True)
class Earlier:
    itemsets: Query  # a query on the source database
    baskets: int


def earlier_itemsets(database: Database, results: Results | None, name: str) -> Earlier | None:
    """Call this before mining: results that lie elsewhere are copied, as their file may be taken later."""
    run = None if results is None else current_run(results, "mine", name)
    if results is None or run is None or not run.summary["rules"]:
        return None
    itemsets: Query = render("changes/earlier_itemsets", results=results, run=run)
    if results.database is not database:
        itemsets = database.keep(work("earlier_itemsets"), itemsets, results.database)
    return Earlier(itemsets, run.summary["baskets"])


def recount_lost(database: Database, earlier: Earlier | None, mined: Mined) -> dict[str, Query]:
    """The tables to store with the run. It overwrites the work tables `covers` and `counts`."""
    search, baskets = mined.search, mined.search.baskets
    if earlier is None or not baskets.count:
        return {}
    # Far below a threshold that the user has raised, there is no change in the data to explain.
    least = min(search.min_count, search.min_count * earlier.baskets // baskets.count) // 2
    if not database.value(render("changes/lost", earlier=earlier, search=search, least=least)):
        return {}
    progress.info("Counting the itemsets that the last run found")
    sizes = [row["size"] for row in database.rows(render("changes/lost_sizes"))]
    if sizes:
        layout = global_layout(database.dialect.costs, baskets.count, baskets.entries)
        covers = build_covers(database, layout, work("baskets"), render("changes/lost_items"), 1, shortest=sizes[0])
        # The count's template gives its joins in their best order.
        with database.hinted("joins_as_written"):
            for size in sizes:
                database.run(render("changes/candidates", size=size))
                covers.count(work("lost_candidates"), size, parent="parent")
                database.run(render("changes/recounted", size=size))
    return {"stored_recounts": render("changes/stored_recounts", sizes=sizes)}
