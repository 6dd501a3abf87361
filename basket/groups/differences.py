"""Finds the rules that really differ between groups of baskets."""

from __future__ import annotations

import logging
import math
from typing import Any

from basket.db.database import Database
from basket.db.templates import Query, render
from basket.db.work_tables import WorkTable
from basket.judging.settings import JudgeSettings
from basket.judging.verdicts import log_tests
from basket.mining.baskets import Baskets
from basket.mining.counting import Strata, count_itemsets, size_strata, stratum_sizes

progress = logging.getLogger("basket.progress")


def find_differences(
    database: Database, rules: list[Query], groups: int, baskets: Baskets, settings: JudgeSettings, name: str
) -> WorkTable:
    """The rows to store. The table of `baskets` has a `group_id`."""
    progress.info("Comparing the groups")
    compared = database.materialize(render("groups/compared_rules", tables=rules, items=baskets.items))
    itemsets = database.materialize(render("groups/group_sets", compared_rules=compared))
    by_size = size_strata(baskets)
    strata = Strata(render("groups/listed:stratum", by_size=by_size), (groups + 1) * by_size.count)
    values: dict[str, Any] = {
        "size_counts": count_itemsets(database, baskets, itemsets, strata),
        "strata": by_size.count,
    }
    log_significance = math.log(settings.significance)
    # Each rule is tested in each group and both directions; two groups mirror each other.
    log_sides = math.log(2 * groups if groups > 2 else 2)
    sizes = range(2, database.value(render("mining/counting/listed:longest", itemsets=itemsets)) + 1)
    limits = [log_significance - log_sides - log_tests(baskets.items.rows, size, settings.max_rhs) for size in sizes]
    plain = render("groups/plain_differences", compared_rules=compared, log_limits=limits, **values)
    values |= {
        "plain_differences": database.materialize(plain, numbered=True),
        "stratum_sizes": stratum_sizes(database, baskets, strata),
        "groups": render("groups/listed:groups", group_baskets=baskets.table),
    }
    return database.materialize(render("groups/differences", name=name, log_significance=log_significance, **values))
