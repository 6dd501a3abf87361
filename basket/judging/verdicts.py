"""Picks the short list: the rules that beat chance and each of their shorter forms, in like circumstances."""

from __future__ import annotations

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from basket.db.templates import Query, render
from basket.db.work_tables import WorkTable
from basket.judging.settings import JudgeSettings
from basket.judging.shoppers import Circumstances, controls_summary
from basket.judging.votes import count_votes
from basket.mining.bitmaps import partitions
from basket.mining.counting import EarlierCounts, count_itemsets, size_strata, stratum_sizes
from basket.mining.mine import Mined

progress = logging.getLogger("basket.progress")

FEW_RULES = 2_000  # so many are all examined, as that takes no time


@dataclass(frozen=True)
class Judged:
    verdicts: WorkTable | None  # the examined rules, if there are any
    summary: dict[str, Any]
    size_counts: Query | None = None  # (items, stratum, count), for a refresh to keep


class _Examined(NamedTuple):
    verdicts: WorkTable
    itemsets: WorkTable
    size_counts: WorkTable


def log_tests(items: Sequence[int], size: int, max_rhs: int) -> float:
    """The logarithm of the factor that corrects the p-value of a rule of `size` items for the search.

    Rules of 2 items get half of the significance level, those of 3 a quarter, and so on. Each share is divided
    among all rules of that size that the items could form, frequent or not. `items` counts the frequent
    items of each group that is mined apart.
    """
    splits = sum(math.comb(size, right) for right in range(1, min(max_rhs, size - 1) + 1))
    return math.log(max(1, sum(math.comb(count, size) for count in items)) * splits * 2 ** (size - 1))


def judge(
    mined: Mined, settings: JudgeSettings, found: Circumstances | None, earlier: EarlierCounts | None = None
) -> Judged:
    """`earlier` spares a refresh most of the counting by basket size."""
    search, database = mined.search, mined.search.database
    frequent = database.rows(render("mining/statistics:frequent_items", search=search))
    items = [group["items"] for group in frequent]
    tests_by_size = [log_tests(items, size, settings.max_rhs) for size in range(2, search.longest + 1)]
    if settings.examine == "none":
        return Judged(None, {"log_tests": tests_by_size})
    progress.info("Judging %s rules", f"{mined.rules.count:,}")
    with database.scope() as scope, database.hinted("joins_as_written"):
        tables = _examine(mined, settings, tests_by_size, found, earlier) if mined.rules.count else None
        scope.kept += tables or ()
    counted = database.rows(render("judging/statistics:verdicts", verdicts=tables.verdicts)) if tables else []
    verdicts = {row["verdict"]: row["rules"] for row in counted}
    examined = sum(verdicts.values())
    verdicts["unproven"] = verdicts.get("unproven", 0) + mined.rules.count - examined
    summary = {"log_tests": tests_by_size, "verdicts": verdicts, "examined": examined} | controls_summary(found)
    if tables is None:
        return Judged(None, summary)
    by_size = render("mining/counting/listed:by_items", itemsets=tables.itemsets, counts=tables.size_counts)
    return Judged(tables.verdicts, summary, by_size)


def _examine(
    mined: Mined,
    settings: JudgeSettings,
    tests_by_size: list[float],
    found: Circumstances | None,
    earlier: EarlierCounts | None,
) -> _Examined | None:
    """Each test is costlier than the one before, and sees only the rules that passed it."""
    search, database, baskets = mined.search, mined.search.database, mined.search.baskets
    log_significance, max_rhs = math.log(settings.significance), min(settings.max_rhs, search.longest - 1)
    given: dict[str, Any] = {
        "search": search,
        "keys": database.materialize(render("judging/keys", search=search)),
        "every_rule": settings.examine == "all" or mined.rules.count <= FEW_RULES,
        "max_rhs": max_rhs,
        "partitions": partitions(database),
    }
    limits = [log_significance - tests for tests in tests_by_size]
    query = render("judging/promising", rules=mined.rules.relation, log_limits=limits, **given)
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
    given |= {"longest": min(longest_lhs + max_rhs - 1, search.longest), "comparisons": comparisons}
    itemsets = database.materialize(render("judging/compared_sets", **given))
    by_size = size_strata(baskets)
    strata = stratum_sizes(database, baskets, by_size)
    if len(baskets.lengths) > 1 or baskets.codes.ancestors or settings.attribute or baskets.apart:
        size_counts = count_itemsets(database, baskets, itemsets, by_size, earlier)
    else:
        size_counts = database.materialize(render("judging/_size_counts:of_one_size", itemsets=itemsets, strata=strata))
    given |= {"itemsets": itemsets, "size_counts": size_counts, "strata": strata, "strata_count": by_size.count}
    one_slot = max_rhs == 1 and not settings.attribute
    size_tests = database.materialize(render("judging/size_tests", one_slot=one_slot, **given))
    votes = count_votes(search, found, examined, size_tests) if found and found.are_telling else None
    values = {"examined": examined, "size_tests": size_tests, "votes": votes}
    verdicts = database.materialize(render("judging/verdicts", log_significance=log_significance, **values))
    return _Examined(verdicts, itemsets, size_counts)
