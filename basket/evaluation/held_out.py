"""Tests freshly mined rules on the held-out baskets."""

from __future__ import annotations

import logging

from basket.db.templates import all_rows, render
from basket.db.work_tables import WorkTable
from basket.mining.baskets import some_baskets
from basket.mining.counting import count_itemsets
from basket.mining.mine import Mined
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
