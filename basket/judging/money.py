"""What rules are worth, net of refunds."""

from __future__ import annotations

import logging
from dataclasses import dataclass, replace
from typing import Any

from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.lines.lines import Lines
from basket.lines.purchases import match_refunds
from basket.mining.mine import Mined

progress = logging.getLogger("basket.progress")


# Where the counts of the examined rules sum to more, those that basket size explains are not worth valuing.
MOST_BASKETS = 3_000_000


@dataclass(frozen=True)
class Money:
    totals: dict[str, Any]
    rhs_values: WorkTable | None = None  # (rhs, median_value), if there are rules
    revenues: WorkTable | None = None  # (itemset, revenue), if any were examined
    net_values: WorkTable | None = None  # (basket, item, value) for all products, if the run is judged


def value_rules(lines: Lines, purchases: WorkTable, mined: Mined, verdicts: WorkTable | None, examine: str) -> Money:
    progress.info("Adding up revenue")
    search, database = mined.search, mined.search.database
    every_item = examine != "none"  # for the scorecard of items
    with database.hinted("joins_as_written"):
        refunds = match_refunds(database, lines, purchases)
        if not mined.rules.count and not every_item:
            return Money(refunds.totals)
        given = {"purchases": purchases, "refunds": refunds.table, "every_item": every_item}
        net_values = database.materialize(render("judging/net_values", lines=lines, search=search, **given))
        money = Money(refunds.totals, net_values=net_values if every_item else None)
        if not mined.rules.count:
            return money
        values = {"search": search, "net_values": net_values}
        longest_rhs = min(search.settings.max_rhs, search.longest - 1)
        rhs_values = render("judging/rhs_values", rules=mined.rules.relation, longest=longest_rhs, **values)
        size_ranges = [(2, 2), (3, search.longest)][: search.longest - 1]
        revenues = render(
            "judging/revenues",
            verdicts=verdicts,
            size_ranges=size_ranges,
            most_baskets=None if examine == "all" else MOST_BASKETS,
            **values,
        )
        return replace(
            money,
            rhs_values=database.materialize(rhs_values),
            revenues=database.materialize(revenues) if verdicts else None,
        )
