"""Finds popular pairs that are bought together far less than chance allows for."""

from __future__ import annotations

import logging
from typing import Any

from basket.db.database import Database
from basket.db.templates import all_rows, render
from basket.judging.settings import JudgeSettings
from basket.mining.baskets import Baskets
from basket.mining.counting import count_itemsets, size_strata, stratum_sizes
from basket.runs.findings import Findings

progress = logging.getLogger("basket.progress")

FAR_LESS = 2 / 3  # the highest adjusted lift of substitutes


def find_substitutes(database: Database, baskets: Baskets, settings: JudgeSettings, name: str) -> Findings:
    if not settings.substitutes:
        return Findings()
    progress.info("Looking for substitutes")
    values: dict[str, Any] = {"items": baskets.items, "most": settings.popular_items}
    with database.scope() as scope, database.hinted("joins_as_written"):
        itemsets, by_size = database.materialize(render("judging/popular_sets", **values)), size_strata(baskets)
        values |= {
            "itemsets": itemsets,
            "size_counts": count_itemsets(database, baskets, itemsets, by_size),
            "strata": stratum_sizes(database, baskets, by_size),
            "significance": settings.significance,
            "far_less": FAR_LESS,
        }
        query = render("judging/substitutes", name=name, baskets=baskets.count, **values)
        pairs = scope.keep(database.materialize(query))
    return Findings({"substitutes": pairs.rows}, {"stored_substitutes": all_rows(pairs)})
