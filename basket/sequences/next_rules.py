"""Finds "customers who first buy A go on to buy B within 30 days", where neither taste nor chance explains it.

A pair must pass two tests. In each customer's visits read backwards, a liking for both items shows as often as it does
forwards, so the first test asks for more customers forwards. A season has a direction too, so the second asks for more
than would buy B anyway, at their amount of shopping in those months.
"""

from __future__ import annotations

import logging
import math
from dataclasses import dataclass

from basket.db.database import Database
from basket.db.templates import Query, all_rows, render
from basket.db.work_tables import WorkTable
from basket.errors import InputError
from basket.mining.focus import NamedItems
from basket.runs.findings import Findings
from basket.runs.periods import Period
from basket.sequences.histories import Histories

log = logging.getLogger("basket")
progress = logging.getLogger("basket.progress")

# Left sides are taken a part at a time, so that memory follows the lines and not the pairs.
PAIRS_PER_PART = 30_000_000
BYTES_PER_PAIR = 50


@dataclass(frozen=True)
class FirstPurchases:
    histories: Histories
    table: WorkTable  # see sql/sequences/first_purchases.sql

    def trials(self, pairs: WorkTable) -> Query:
        """For pairs of ids (lhs, rhs): each customer who could have gone on, whether they did, and their chance."""
        return render("sequences/trials", histories=self.histories, firsts=self.table, pairs=pairs)


def first_purchases(database: Database, histories: Histories, within: Period, named: NamedItems) -> FirstPurchases:
    query = render("sequences/first_purchases", histories=histories, within=within, named=named)
    return FirstPurchases(histories, database.materialize(query))


def next_rule_findings(rules: WorkTable) -> Findings:
    return Findings({"next_rules": rules.rows}, {"stored_next_rules": all_rows(rules)})


def find_next_rules(
    database: Database, histories: Histories | None, named: NamedItems, within: Period, significance: float
) -> WorkTable:
    """The rules as they are stored."""
    if histories is None or histories.end is None or not histories.table.rows:
        raise InputError("--next needs baskets with a customer and a time. Name the columns: --customer and --time.")
    progress.info("Finding what is bought next")
    with database.scope() as scope:
        firsts = first_purchases(database, histories, within, named)
        by_customers = database.rows(render("sequences/search:items_by_customers", firsts=firsts.table))
        if not any(row["full_windows"] for row in by_customers):
            log.warning("No first purchase is followed by the whole period of --next. Pass a shorter one.")
        least, tests = _search_size({row["customers"]: row["items"] for row in by_customers}, significance)
        log_level = math.log(significance / tests)
        common = database.materialize(render("sequences/search:of_common_items", firsts=firsts.table, least=least))
        memory = database.memory_limit
        pairs = database.value(render("sequences/search:pairs_to_compare", firsts=common))
        parts = 1 if memory is None else max(1, math.ceil(pairs / min(PAIRS_PER_PART, memory // BYTES_PER_PAIR)))
        rules = None
        for part in range(parts):
            values = {"log_level": log_level, "least": least, "named": named, "part": part, "parts": parts}
            ordered = database.materialize(render("sequences/ordered_pairs", firsts=common, **values))
            if ordered.rows or rules is None:
                trials = FirstPurchases(histories, common).trials(ordered)
                values = {"pairs": ordered, "items": histories.items, "log_level": log_level, "tests": tests}
                rules = database.append(rules, render("sequences/next_rules", trials=trials, **values))
            database.drop(ordered)
        assert rules is not None
        return scope.keep(rules)


def _search_size(items_by_customers: dict[int, int], significance: float) -> tuple[int, int]:
    """The fewest customers with which a pair can pass, and the number of pairs of items that have as many.

    With k customers, the p-value of the first test is at least 2^-k. Pairs that cannot pass need no correction
    (Tarone, 1990).
    """
    least = 1
    while True:
        items = sum(count for customers, count in items_by_customers.items() if customers >= least)
        tests = max(1, items * (items - 1))
        if 0.5**least * tests <= significance:
            return least, tests
        least += 1
