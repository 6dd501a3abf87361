"""Counts pairs of items without a threshold, and has them judged as `basket mine` has its rules."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Annotated

from basket.db.database import Database
from basket.db.templates import Query, render
from basket.db.work_tables import Columns, WorkTable
from basket.judging.figures import add_figures
from basket.judging.money import Money, value_sides
from basket.judging.shoppers import Covariates
from basket.judging.verdicts import judge
from basket.lines.fees import Fees
from basket.lines.lines import Lines
from basket.mining.baskets import Baskets
from basket.mining.focus import NamedItems
from basket.mining.rules import Rules
from basket.mining.settings import SearchSettings
from basket.mining.thresholds import as_itemsets


@dataclass(frozen=True)
class Contents:
    """Baskets, with a row of `entries` for each item in each. `value` is NULL where it is not known."""

    baskets: Baskets
    entries: Annotated[WorkTable, Columns("basket", "item", "value")]
    is_priced: bool


@dataclass(frozen=True)
class Pairs:
    """Each item of `lhs` is tested with each of `rhs`, but for the pairs of `skipped`."""

    lhs: Annotated[Query, Columns("id")]
    rhs: Annotated[Query, Columns("id")]
    skipped: Annotated[WorkTable | None, Columns("lhs", "rhs")] = None


def trusted_pairs(
    database: Database,
    lines: Lines,
    contents: Contents,
    pairs: Pairs | WorkTable,
    covariates: Covariates | None,
    significance: float,
) -> tuple[WorkTable | None, int]:
    """The rules that pass, as `Verdicts.table` with its figures; and how many were tested, which is the correction.

    A table of `pairs` lists them as (lhs, rhs).
    """
    if isinstance(pairs, Pairs):
        tests = int(database.value(render("review/pairs:tests", pairs=pairs)))
        together = render("review/pairs:each_with_each", contents=contents, pairs=pairs)
    else:
        tests, together = pairs.rows, render("review/pairs:as_listed", contents=contents, pairs=pairs)
    rules = _count(database, contents, together) if tests else None
    if rules is None:
        return None, tests
    verdicts = judge(database, rules, Fees(), covariates, [math.log(tests)], significance, "promising")
    trusted = verdicts.table and database.materialize(render("review/pairs:trusted", verdicts=verdicts.table))
    if not (trusted and trusted.rows):
        return None, tests
    money = None
    if contents.is_priced:
        valued = replace(rules, relation=render("review/pairs:kept", rules=rules.relation, verdicts=trusted))
        money = Money({}, value_sides(database, valued, contents.entries), contents.entries)
    return add_figures(database, lines, rules, replace(verdicts, table=trusted), "all", money).table, tests


def _count(database: Database, contents: Contents, together: Query) -> Rules | None:
    counted = database.materialize(render("review/pairs:counted", together=together, baskets=contents.baskets))
    if not counted.rows:
        return None
    baskets = contents.baskets
    listed = database.materialize(render("review/pairs:itemsets", counted=counted, baskets=baskets))
    counts = database.materialize(render("review/pairs:counts", itemsets=listed))
    settings = SearchSettings(max_length=2, max_itemsets=listed.rows)
    with database.hinted("joins_as_written"):
        itemsets = as_itemsets(database, baskets, listed, counts, NamedItems(), settings, min_count=1)
    table = database.materialize(render("review/pairs:rules", counted=counted, level=itemsets.table(2)))
    return Rules(table, itemsets, table.rows, Fraction(0), max_rhs=1)
