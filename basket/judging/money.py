"""What rules are worth, net of refunds."""

from __future__ import annotations

import logging
from dataclasses import dataclass, replace
from typing import Annotated, Any

from basket.db.database import Database
from basket.db.templates import render
from basket.db.work_tables import Columns, WorkTable
from basket.judging.verdicts import Verdicts
from basket.lines.lines import Lines
from basket.mining.invoices import Purchases, refunds_of
from basket.mining.rules import Rules

progress = logging.getLogger("basket.progress")


# Where the counts of the examined rules sum to more, those that basket size explains are not worth valuing.
MOST_BASKETS = 3_000_000


@dataclass(frozen=True)
class Money:
    totals: dict[str, Any]
    rhs_values: Annotated[WorkTable | None, Columns("rhs", "median_value")] = None  # if there are rules
    revenues: Annotated[WorkTable | None, Columns("itemset", "revenue")] = None  # if any were examined
    net_values: Annotated[WorkTable | None, Columns("basket", "item", "value")] = None  # of all products, if judged


def value_rules(
    database: Database, lines: Lines, purchases: Purchases, rules: Rules, verdicts: Verdicts | None, examine: str
) -> Money:
    progress.info("Adding up revenue")
    frequent, every_item = rules.itemsets, verdicts is not None  # every item, for the scorecard
    with database.hinted("joins_as_written"):
        refunds = refunds_of(database, lines, purchases)
        if not rules.count and not every_item:
            return Money(refunds.totals)
        given = {"purchases": purchases, "refunds": refunds.table, "every_item": every_item}
        net_values = database.materialize(render("judging/net_values", frequent=frequent, **given))
        money = Money(refunds.totals, net_values=net_values if every_item else None)
        if not rules.count:
            return money
        values = {"frequent": frequent, "rules": rules.relation, "longest": rules.longest_rhs}
        rhs_values = database.materialize(render("judging/rhs_values", net_values=net_values, **values))
        if verdicts is None or verdicts.table is None:
            return replace(money, rhs_values=rhs_values)
        revenues = render(
            "judging/revenues",
            baskets=rules.baskets,
            verdicts=verdicts.table,
            net_values=net_values,
            size_ranges=[(2, 2), (3, frequent.longest)][: frequent.longest - 1],
            most_baskets=None if examine == "all" else MOST_BASKETS,
        )
        return replace(money, rhs_values=rhs_values, revenues=database.materialize(revenues))
