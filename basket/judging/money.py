"""What rules are worth, net of refunds."""

from __future__ import annotations

import logging
from dataclasses import dataclass, replace
from typing import Annotated, Any

from basket.db.database import Database
from basket.db.templates import render
from basket.db.work_tables import Columns, WorkTable
from basket.lines.lines import Lines
from basket.mining.invoices import Purchases, refunds_of
from basket.mining.rules import Rules

progress = logging.getLogger("basket.progress")


@dataclass(frozen=True)
class Money:
    totals: dict[str, Any]
    rhs_values: Annotated[WorkTable | None, Columns("rhs", "median_value")] = None  # if there are rules
    net_values: Annotated[WorkTable | None, Columns("basket", "item", "value")] = None  # of all products, if judged


def value_rules(database: Database, lines: Lines, purchases: Purchases, rules: Rules, *, every_item: bool) -> Money:
    """The scorecard needs the values of `every_item`."""
    progress.info("Adding up revenue")
    frequent = rules.itemsets
    with database.hinted("joins_as_written"):
        refunds = refunds_of(database, lines, purchases)
        if not rules.count and not every_item:
            return Money(refunds.totals)
        given = {"purchases": purchases, "refunds": refunds.table, "every_item": every_item}
        net_values = database.materialize(render("judging/net_values", frequent=frequent, **given))
        money = Money(refunds.totals, net_values=net_values if every_item else None)
        if not rules.count:
            return money
        return replace(money, rhs_values=value_sides(database, rules, net_values))


def value_sides(database: Database, rules: Rules, net_values: WorkTable) -> WorkTable:
    """As `Money.rhs_values`. The sides of a group's rules have their values in the whole."""
    values = {"frequent": rules.itemsets, "rules": rules.relation, "longest": rules.longest_rhs}
    return database.materialize(render("judging/rhs_values", net_values=net_values, **values))
