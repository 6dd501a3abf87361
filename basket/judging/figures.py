"""Gives the examined rules their customers, their money and the relation of their sides."""

from __future__ import annotations

from dataclasses import replace

from basket.db.database import Database
from basket.db.templates import render
from basket.judging.money import Money
from basket.judging.variants import find_variants
from basket.judging.verdicts import Verdicts
from basket.lines.lines import Lines
from basket.mining.rules import Rules

# Where the counts of the examined rules sum to more, those that basket size explains are not worth adding up.
MOST_BASKETS = 3_000_000
LEAST_USUAL_COUNT = 0.5  # keeps the lift finite where the right side never sells without the left


def add_figures(
    database: Database,
    lines: Lines,
    rules: Rules,
    verdicts: Verdicts,
    examine: str,
    money: Money | None,
) -> Verdicts:
    """`table` gains the columns of sql/judging/figures.sql."""
    if verdicts.table is None:
        return verdicts
    shoppers = verdicts.shoppers if verdicts.shoppers and verdicts.shoppers.has_customers else None
    rhs_values, net_values = (money.rhs_values, money.net_values) if money else (None, None)
    longest, totals = rules.itemsets.longest, None
    with database.scope() as scope, database.hinted("joins_as_written"):
        if shoppers or net_values:
            query = render(
                "judging/totals",
                baskets=rules.baskets,
                verdicts=verdicts.table,
                shoppers=shoppers,
                net_values=net_values,
                size_ranges=[(2, 2), (3, longest)][: longest - 1],
                most_baskets=None if examine == "all" else MOST_BASKETS,
            )
            totals = database.materialize(query)
        variants = find_variants(database, lines, rules.baskets, verdicts.table)
        values = {"totals": totals, "rhs_values": rhs_values, "variants": variants, "least_usual": LEAST_USUAL_COUNT}
        table = scope.keep(database.materialize(render("judging/figures", verdicts=verdicts.table, **values)))
    return replace(verdicts, table=table)
