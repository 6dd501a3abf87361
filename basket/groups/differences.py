"""Finds the rules that really differ between groups of baskets."""

from __future__ import annotations

import logging
import math

from basket.db.database import Database
from basket.db.quoting import Sql
from basket.db.templates import render, work
from basket.judging.settings import JudgeSettings
from basket.judging.verdicts import log_tests
from basket.mining.baskets import Baskets
from basket.mining.strata import count_by_size, strata_of

progress = logging.getLogger("basket.progress")


def find_differences(
    database: Database, rule_tables: list[Sql], groups: int, baskets: Baskets, settings: JudgeSettings, name: str
) -> int:
    """Fill the work table `differences` with rows to store, and count them.

    The rules of `rule_tables` are tested on the work tables `group_baskets` and `whole_items`.
    """
    progress.info("Comparing the groups")
    database.run(render("judging/compared_rules", tables=rule_tables))
    database.run(render("judging/group_sets"))
    count_by_size(database, work("group_baskets"), baskets, groups)
    log_significance = math.log(settings.significance)
    # Each rule is tested in each group and both directions; two groups mirror each other.
    log_sides = math.log(2 * groups if groups > 2 else 2)
    items = database.value(render("judging/frequent_items", items=work("whole_items"), min_count=1))
    sizes = range(2, database.row(render("judging/set_sizes"))["longest"] + 1)
    limits = [log_significance - log_sides - log_tests(items, size, settings.max_rhs) for size in sizes]
    database.run(render("judging/plain_differences", strata=strata_of(baskets), log_limits=limits))
    values = {"strata": strata_of(baskets), "log_significance": log_significance, "groups": render("judging/groups")}
    return database.value(render("judging/differences", name=name, **values))
