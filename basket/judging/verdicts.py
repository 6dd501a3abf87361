"""Picks the short list: the rules that beat chance and each of their shorter forms, at like basket sizes."""

from __future__ import annotations

import logging
import math
from collections.abc import Callable
from dataclasses import dataclass

from basket.db.database import Database
from basket.db.quoting import Sql
from basket.db.templates import render, work
from basket.judging.settings import JudgeSettings
from basket.mining.baskets import Baskets
from basket.mining.mine import Mined
from basket.mining.strata import lanes, strata_of

progress = logging.getLogger("basket.progress")

FEW_RULES = 2_000  # so many are all examined, as that takes no time


@dataclass(frozen=True)
class Judged:
    """If any rule was examined, the work table `verdicts` holds them."""

    verdicts: dict[str, int]
    examined: int


def log_tests(items: int, size: int, max_rhs: int) -> float:
    """The logarithm of the factor that corrects the p-value of a rule of `size` items for the search.

    Rules of 2 items get half of the significance level, those of 3 a quarter, and so on. Each share is divided
    among all rules of that size that the items could form, frequent or not.
    """
    splits = sum(math.comb(size, right) for right in range(1, min(max_rhs, size - 1) + 1))
    return math.log(math.comb(max(items, size), size) * splits * 2 ** (size - 1))


def search_sizes(mined: Mined) -> list[float]:
    """`log_tests` for each size of rule, from 2 items on."""
    search = mined.search
    items = search.database.value(render("judging/frequent_items", items=work("items"), min_count=search.min_count))
    return [log_tests(items, size, search.settings.max_rhs) for size in range(2, search.longest + 1)]


def judge(
    database: Database,
    mined: Mined,
    settings: JudgeSettings,
    tests_by_size: list[float],
    count_by_size: Callable[[Database, Sql, Baskets], None],
) -> Judged:
    """`count_by_size` is the function of that name in `strata`, or one that knows some counts already."""
    nothing = Judged({"unproven": mined.rules.count}, 0)
    if not mined.rules.count:
        return nothing
    progress.info("Judging %s rules", f"{mined.rules.count:,}")
    baskets, log_significance = mined.search.baskets, math.log(settings.significance)
    attributes = bool(settings.attribute)
    max_rhs = min(settings.max_rhs, mined.search.longest - 1)
    given = {"every_rule": settings.examine == "all" or mined.rules.count <= FEW_RULES, "max_rhs": max_rhs}
    limits = [log_significance - tests for tests in tests_by_size]

    database.run(render("judging/keys", baskets=baskets.count, attributes=attributes, longest=mined.search.longest))
    database.run(
        render("judging/promising", rules=mined.rules.relation, baskets=baskets.count, log_limits=limits, **given)
    )
    longest_lhs = database.value(render("judging/promising_sizes"))
    if longest_lhs is None:
        return nothing
    given["longest"] = max(longest_lhs, max_rhs)
    database.run(render("judging/examined", **given))
    if not database.value(render("judging/comparisons", lanes=lanes(database), **given)):
        return nothing

    longest = min(longest_lhs + max_rhs - 1, mined.search.longest)
    database.run(render("judging/compared_sets", baskets=baskets.count, longest=longest))
    if len(baskets.lengths) > 1 or baskets.hierarchy or attributes:
        count_by_size(database, work("baskets"), baskets)
    else:
        database.run(render("judging/flat_profiles", size=max(baskets.lengths)))
    values = {"strata": strata_of(baskets), "lanes": lanes(database), "one_place": max_rhs == 1 and not attributes}
    examined = database.value(render("judging/verdicts", log_significance=log_significance, **values))
    verdicts = {row["verdict"]: row["rules"] for row in database.rows(render("judging/verdict_counts"))}
    verdicts["unproven"] = verdicts.get("unproven", 0) + mined.rules.count - examined
    return Judged(verdicts, examined)
