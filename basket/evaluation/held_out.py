"""Tests freshly mined rules on the held-out baskets in the work table `test_items`."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from basket.db.database import Database
from basket.db.templates import Query, render, work
from basket.mining.baskets import Baskets
from basket.mining.covers import build_covers
from basket.mining.mine import Mined
from basket.mining.planner import global_layout
from basket.recommend.ranking import Recommender

progress = logging.getLogger("basket.progress")

_NO_RULES = {"rules_tested": 0, "rules_held": 0, "rules_weaker": 0, "confidence": None, "test_confidence": None}


def check_rules(mined: Mined, test: Baskets) -> dict[str, Any]:
    """Fill the work table `evaluated_rules`, if there are rules, and sum it up."""
    if not mined.rules.count:
        return _NO_RULES
    progress.info("Counting the rules in the held-out baskets")
    _count_itemsets(mined, test)
    database = mined.search.database
    values = {"search": mined.search, "rules": mined.rules.relation, "confidence": mined.confidence}
    database.run(render("evaluation/evaluated_rules", test_baskets=test.count, **values))
    return database.row(render("evaluation/verdicts"))


def _count_itemsets(mined: Mined, test: Baskets) -> None:
    search, database = mined.search, mined.search.database
    baskets = database.value(render("evaluation/test_baskets"))
    database.run(render("evaluation/test_counts", size=1))
    if not baskets:
        return
    with database.hinted("joins_as_written"):
        layout = global_layout(database.dialect.costs, baskets, test.entries)
        covers = build_covers(database, layout, work("test_baskets"), work("level", 2), 2, shortest=2)
        for size in range(2, search.longest + 1):
            covers.count(work("level", size), size, parent=f"s{size}", key="id")
            database.run(render("evaluation/test_counts", size=size))


def hit_rates(database: Database, tables: Mapping[str, Query], top: int) -> dict[str, Any]:
    """How often the hidden item is recommended, from `tables` as basket mine would publish them."""
    lines = database.value(render("evaluation/carts"))
    sources = [tables[name] for name in ("stored_rules", "stored_partner_rules") if name in tables]
    items = render("evaluation/items", items=tables["stored_items"], excluded=tables.get("stored_excluded_items"))
    by_rules = Recommender(database, items, render("evaluation/rules", sources=sources), top)
    by_sales = replace(by_rules, rules=render("evaluation/rules", sources=[]))
    for recommender, table in ((by_rules, "rule_hits"), (by_sales, "best_seller_hits")):
        recommender.for_carts(work("test_carts"), lines)
        database.run(render("evaluation/hits", table=work(table)))
    return {"top": top} | database.row(render("evaluation/hit_rates"))
