"""Finds the rules that really differ between groups of baskets."""

from __future__ import annotations

import logging
import math
from typing import Any

from basket.db.database import Database
from basket.db.templates import Query, render
from basket.db.work_tables import WorkTable
from basket.judging.shoppers import Covariates, find_holders, find_shoppers
from basket.judging.verdicts import log_tests
from basket.lines.fees import Fees
from basket.mining.baskets import Baskets
from basket.mining.counting import Strata, count_itemsets, size_ranges, size_strata, stratum_sizes

progress = logging.getLogger("basket.progress")


def find_differences(
    database: Database,
    rules: list[Query],
    groups: WorkTable,
    baskets: Baskets,
    fees: Fees,
    covariates: Covariates | None,
    significance: float,
    max_rhs: int,
    name: str,
) -> WorkTable | None:
    """The rows to store. The table of `baskets` has a `group_id`."""
    progress.info("Comparing the groups")
    compared = database.materialize(render("groups/compared_rules", tables=rules, items=baskets.items, fees=fees.codes))
    if not compared.rows:
        return None
    itemsets = database.materialize(render("groups/group_sets", rules=compared))
    by_size = size_strata(baskets)
    strata = Strata(render("groups/listed:stratum", by_size=by_size), (groups.rows + 1) * by_size.count)
    values: dict[str, Any] = {
        "size_counts": count_itemsets(database, baskets, itemsets, strata),
        "strata": by_size.count,
    }
    log_significance = math.log(significance)
    # Each rule is tested in each group and both directions; two groups mirror each other.
    log_sides = math.log(2 * groups.rows if groups.rows > 2 else 2)
    sizes = range(2, size_ranges(database, itemsets)[-1][1] + 1)
    limits = [log_significance - log_sides - log_tests([baskets.items.rows], size, max_rhs) for size in sizes]
    plain = render("groups/plain_differences", compared_rules=compared, log_limits=limits, **values)
    differing = database.materialize(plain, numbered=True)
    if not differing.rows:
        return None
    per_customer = (
        _per_customer(database, baskets, covariates, differing) if covariates and covariates.any_return else None
    )
    values |= {
        "plain_differences": differing,
        "stratum_sizes": stratum_sizes(database, baskets, strata),
        "per_customer": per_customer,
    }
    return database.materialize(
        render("groups/differences", name=name, groups=groups, log_significance=log_significance, **values)
    )


def _per_customer(database: Database, baskets: Baskets, covariates: Covariates, differing: WorkTable) -> WorkTable:
    shoppers = find_shoppers(database, baskets, covariates, controls=[])
    itemsets = database.materialize(render("groups/group_sets", rules=differing))
    holders = find_holders(database, baskets, shoppers, itemsets)
    return database.materialize(
        render("groups/per_customer", holders=holders, shoppers=shoppers, plain_differences=differing)
    )
