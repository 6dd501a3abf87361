"""Tests freshly mined rules on the held-out baskets."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from basket.db.database import Database
from basket.db.templates import Query, all_rows, render
from basket.db.work_tables import WorkTable
from basket.mining.baskets import some_baskets
from basket.mining.counting import count_itemsets
from basket.mining.mine import Mined
from basket.recommend.ranking import Recommender
from basket.runs.findings import Findings

progress = logging.getLogger("basket.progress")

_NO_RULES = {"rules_tested": 0, "rules_held": 0, "rules_weaker": 0, "confidence": None, "test_confidence": None}


def check_rules(mined: Mined, name: str, test_items: WorkTable, test_baskets: int) -> Findings:
    if not mined.rules.count:
        return Findings(_NO_RULES)
    progress.info("Counting the rules in the held-out baskets")
    search, database = mined.search, mined.search.database
    renumbered = render("evaluation/test_baskets", test_items=test_items, items=search.baskets.items)
    test = some_baskets(database, search.baskets, database.materialize(renumbered, numbered=True))
    counts = count_itemsets(database, test, database.materialize(render("mining/_itemsets:to_count", search=search)))
    values = {"search": search, "rules": mined.rules.relation, "confidence": mined.confidence, "name": name}
    rules = database.materialize(
        render("evaluation/evaluated_rules", test_baskets=test_baskets, test_counts=counts, **values)
    )
    summary = database.row(render("evaluation/verdicts", evaluated_rules=rules))
    return Findings(summary, {"stored_evaluated_rules": all_rows(rules)})


def hit_rates(database: Database, tables: Mapping[str, Query], test_items: WorkTable, top: int) -> dict[str, Any]:
    """How often the hidden item is recommended, from `tables` as basket mine would publish them."""
    carts = database.materialize(render("evaluation/listed:carts", test_items=test_items))
    sources = [tables[name] for name in ("stored_rules", "stored_partner_rules") if name in tables]
    items = render("evaluation/items", items=tables["stored_items"], excluded=tables.get("stored_excluded_items"))
    by_rules = Recommender(database, items, render("evaluation/rules", sources=sources), top)
    by_sales = replace(by_rules, rules=render("evaluation/rules", sources=[]))
    hits = {
        table: database.materialize(
            render("evaluation/hits", test_items=test_items, recommendations=recommender.for_carts(carts))
        )
        for recommender, table in ((by_rules, "rule_hits"), (by_sales, "best_seller_hits"))
    }
    return {"top": top} | database.row(render("evaluation/hit_rates", **hits))
