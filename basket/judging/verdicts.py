"""Gives rules their verdicts: whether they beat chance and each of their shorter forms, among like baskets."""

from __future__ import annotations

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple

from basket.db.database import Database
from basket.db.templates import Query, render
from basket.db.work_tables import Columns, WorkTable
from basket.judging.fees import NOT_A_PRODUCT, set_fees_aside
from basket.judging.per_customer import compare_per_customer
from basket.judging.shoppers import Covariates, Shoppers, find_shoppers
from basket.lines.fees import Fees
from basket.mining.bitmaps import partitions
from basket.mining.counting import EarlierCounts, count_itemsets, size_strata, stratum_sizes
from basket.mining.rules import Rules

progress = logging.getLogger("basket.progress")

FEW_RULES = 2_000  # so many are all examined, as that takes no time
LEAST_T = 3  # standard errors by which a rule must hold within its customers

_RULE = ("itemset", "items", "lhs_codes", "rhs_codes", "lhs_labels", "rhs_labels", "count", "lhs_count", "rhs_count")
_FIGURES = ("verdict", "expected_count", "evidence", "size_p_value", "improvement", "usual_count", "standard_error")


@dataclass(frozen=True)
class Verdicts:
    """`table` has the examined rules, if there are any. The others are unproven."""

    table: Annotated[WorkTable | None, Columns(*_RULE, *_FIGURES)]
    counts: dict[str, int]  # all rules, by verdict; empty if none was to be examined
    size_counts: Annotated[Query | None, Columns("items", "stratum", "count")] = None  # a SELECT of what was counted
    of_fees: WorkTable | None = None  # the rules with a fee, which are not examined
    shoppers: Shoppers | None = None

    @property
    def examined(self) -> int:
        return self.table.rows if self.table else 0


class _Examined(NamedTuple):
    verdicts: WorkTable
    itemsets: WorkTable
    size_counts: WorkTable


def log_tests(items: Sequence[int], size: int, max_rhs: int) -> float:
    """The logarithm of the factor that corrects the p-value of a rule of `size` items for the search.

    Rules of 2 items get half of the significance level, those of 3 a quarter, and so on. Each share is divided
    among all rules of that size that the items could form, frequent or not. `items` counts the frequent
    items of each group that is mined.
    """
    splits = sum(math.comb(size, right) for right in range(1, min(max_rhs, size - 1) + 1))
    return math.log(max(1, sum(math.comb(count, size) for count in items)) * splits * 2 ** (size - 1))


def search_correction(database: Database, rules: Rules) -> list[float]:
    """`log_tests` for rules of 2 items, of 3 and so on, where a search has found them."""
    groups = database.rows(render("mining/statistics:frequent_items", frequent=rules.itemsets))
    items = [group["items"] for group in groups]
    return [log_tests(items, size, rules.max_rhs) for size in range(2, rules.itemsets.longest + 1)]


def judge(
    database: Database,
    rules: Rules,
    fees: Fees,
    covariates: Covariates | None,
    correction: Sequence[float],
    significance: float,
    examine: str,
    earlier: EarlierCounts | None = None,
) -> Verdicts:
    """`correction` is the logarithm of the number of tests, for rules of 2 items, of 3 and so on.

    `earlier` spares most of the counting by basket size.
    """
    rules, of_fees = set_fees_aside(database, rules, fees)
    if examine == "none":
        return Verdicts(None, {}, of_fees=of_fees)
    verdicts = _judge_goods(database, rules, covariates, correction, significance, examine, earlier)
    return replace(
        verdicts, counts=verdicts.counts | ({NOT_A_PRODUCT: of_fees.rows} if of_fees else {}), of_fees=of_fees
    )


def _judge_goods(
    database: Database,
    rules: Rules,
    covariates: Covariates | None,
    correction: Sequence[float],
    significance: float,
    examine: str,
    earlier: EarlierCounts | None,
) -> Verdicts:
    progress.info("Judging %s rules", f"{rules.count:,}")
    if not rules.count:
        return Verdicts(None, {"unproven": 0})
    shoppers = None
    if covariates and covariates.any_usable:
        shoppers = find_shoppers(database, rules.baskets, covariates, covariates.controls(), covariates.promotions)
    with database.scope() as scope, database.hinted("joins_as_written"):
        tables = _examine(database, rules, shoppers, correction, math.log(significance), examine, earlier)
        scope.kept += tables or ()
    if tables is None:
        return Verdicts(None, {"unproven": rules.count})
    counted = database.rows(render("judging/statistics:verdicts", verdicts=tables.verdicts))
    counts = {row["verdict"]: row["rules"] for row in counted}
    counts["unproven"] = counts.get("unproven", 0) + rules.count - tables.verdicts.rows
    by_size = render("mining/counting/listed:by_items", itemsets=tables.itemsets, counts=tables.size_counts)
    return Verdicts(tables.verdicts, counts, by_size, shoppers=shoppers)


def _examine(
    database: Database,
    rules: Rules,
    shoppers: Shoppers | None,
    correction: Sequence[float],
    log_significance: float,
    examine: str,
    earlier: EarlierCounts | None,
) -> _Examined | None:
    """Each test is costlier than the one before, and sees only the rules that passed it."""
    frequent, baskets, max_rhs = rules.itemsets, rules.baskets, rules.longest_rhs
    keys = render("judging/keys_per_group" if baskets.per_group else "judging/keys", frequent=frequent)
    given: dict[str, Any] = {
        "frequent": frequent,
        "keys": database.materialize(keys),
        "every_rule": examine == "all" or rules.count <= FEW_RULES,
        "max_rhs": max_rhs,
        "partitions": partitions(database),
    }
    limits = [log_significance - tests for tests in correction]
    query = render("judging/promising", rules=rules.relation, log_limits=limits, **given)
    promising = database.materialize(query, numbered=True)
    if not promising.rows:
        return None
    longest_lhs = database.value(render("judging/statistics:longest_lhs", promising=promising))
    given["longest"] = max(longest_lhs, max_rhs)
    overlaps = baskets.codes.ancestors and database.materialize(render("judging/overlaps", baskets=baskets))
    examined = database.materialize(render("judging/examined", promising=promising, overlaps=overlaps, **given))
    comparisons = database.materialize(render("judging/comparisons", examined=examined, **given), numbered=True)
    if not comparisons.rows:
        return None
    given |= {"longest": min(longest_lhs + max_rhs - 1, frequent.longest), "comparisons": comparisons}
    itemsets = database.materialize(render("judging/compared_sets", **given))
    by_size = size_strata(baskets)
    strata = stratum_sizes(database, baskets, by_size)
    if (
        len(baskets.lengths) > 1
        or baskets.fees
        or baskets.codes.ancestors
        or baskets.has_attributes
        or baskets.per_group
    ):
        size_counts = count_itemsets(database, baskets, itemsets, by_size, earlier)
    else:
        size_counts = database.materialize(render("judging/_size_counts:of_one_size", itemsets=itemsets, strata=strata))
    given |= {"itemsets": itemsets, "size_counts": size_counts, "strata": strata, "strata_count": by_size.count}
    one_slot = max_rhs == 1 and not baskets.has_attributes
    size_tests = database.materialize(render("judging/size_tests", one_slot=one_slot, **given))
    per_customer = None
    if shoppers:
        per_customer = compare_per_customer(
            database, frequent, shoppers, examined, size_tests, every_rule=examine == "all"
        )
    values = {"examined": examined, "size_tests": size_tests, "per_customer": per_customer, "least_t": LEAST_T}
    verdicts = database.materialize(
        render("judging/verdicts", log_significance=log_significance, is_controlled=bool(shoppers), **values)
    )
    return _Examined(verdicts, itemsets, size_counts)
