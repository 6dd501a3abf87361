"""Counts, on today's baskets, the itemsets that the run before found and this one did not.

With those counts the view rule_changes tells a rule that slipped under a threshold from one that collapsed.
Itemsets are compared, not rules, as there are far fewer of them.
"""

from __future__ import annotations

import logging
from dataclasses import dataclass

from basket.db.database import Database
from basket.db.templates import Query, all_rows, render
from basket.mining.counting import count_itemsets
from basket.mining.itemsets import Itemsets
from basket.runs.findings import Findings
from basket.runs.kinds import MINE
from basket.runs.runs import current_run
from basket.runs.schema import Results

progress = logging.getLogger("basket.progress")


@dataclass(frozen=True)
class Earlier:
    itemsets: Query  # a query on the source database
    baskets: int


def earlier_itemsets(database: Database, results: Results | None, name: str) -> Earlier | None:
    """Results that lie elsewhere are copied, as another process may hold their file later."""
    run = None if results is None else current_run(results, MINE, name)
    if results is None or run is None or not run.summary["rules"]:
        return None
    itemsets: Query = render("changes/earlier_itemsets", results=results.tables, run_id=run.run_id)
    if results.database is not database:
        itemsets = all_rows(database.materialize(itemsets, source=results.database))
    return Earlier(itemsets, run.summary["baskets"])


def recount_lost(database: Database, earlier: Earlier | None, frequent: Itemsets, max_length: int | None) -> Findings:
    baskets = frequent.baskets
    if earlier is None or not baskets.count:
        return Findings()
    # Far below a threshold that the user has raised, there is no change in the data to explain.
    least = min(frequent.min_count, frequent.min_count * earlier.baskets // baskets.count) // 2
    query = render("changes/lost", earlier=earlier, frequent=frequent, least=least, max_length=max_length)
    lost = database.materialize(query, numbered=True)
    if not lost.rows:
        return Findings()
    progress.info("Counting the itemsets that the last run found")
    counts = count_itemsets(database, baskets, database.materialize(render("changes/recounts:to_count", lost=lost)))
    return Findings(tables={"stored_recounts": render("changes/recounts:stored", lost=lost, counts=counts)})
