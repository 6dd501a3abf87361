"""What judging adds to a run."""

from __future__ import annotations

from typing import cast

from basket.db.database import Database
from basket.db.templates import Query, all_rows, render
from basket.db.work_tables import WorkTable
from basket.judging.money import Money
from basket.judging.shoppers import Covariates, controls_summary
from basket.judging.verdicts import Verdicts
from basket.lines.lines import Lines
from basket.mining.rules import Rules
from basket.runs.findings import Findings
from basket.runs.summaries import MiningSummary, MoneySummary

ENOUGH_CATEGORIES = 40  # for a first page on which no two rules link the same pair


def verdict_findings(
    database: Database,
    lines: Lines,
    rules: Rules,
    verdicts: Verdicts,
    covariates: Covariates | None,
    name: str,
) -> Findings:
    summary: MiningSummary = {"verdicts": verdicts.counts, "examined": verdicts.examined}
    summary |= controls_summary(covariates)
    stored = stored_verdicts(database, lines, rules, verdicts, name)
    return Findings(summary if verdicts.counts else {}, {"stored_verdicts": stored} if stored else {})


def money_findings(money: Money) -> Findings:
    tables: dict[str, Query] = {"stored_rhs_values": all_rows(money.rhs_values)} if money.rhs_values else {}
    return Findings({"money": cast(MoneySummary, money.totals)}, tables)


def stored_verdicts(database: Database, lines: Lines, rules: Rules, verdicts: Verdicts, name: str) -> Query | None:
    """The examined rules with their ranks, and the rules with a fee."""
    if not (verdicts.table or verdicts.of_fees):
        return None
    values = {"name": name, "baskets": rules.baskets.count, "of_fees": verdicts.of_fees}
    ranks = verdicts.table and database.materialize(_ranks(lines, verdicts.table))
    return render("judging/stored_verdicts", verdicts=verdicts.table, ranks=ranks, **values)


def _ranks(lines: Lines, verdicts: WorkTable) -> Query:
    # With --level the items are categories, and the wider ones are too few to tell findings apart.
    catalogue = lines.catalogue if lines.catalogue and lines.catalogue.rows and not lines.roles.product else None
    values = {"catalogue": catalogue, "with_hierarchy": bool(lines.hierarchy), "enough_categories": ENOUGH_CATEGORIES}
    return render("judging/ranks", verdicts=verdicts, **values)
