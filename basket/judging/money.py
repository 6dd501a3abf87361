"""What rules are worth, net of refunds."""

from __future__ import annotations

import logging
from typing import Any

from basket.db.database import Database
from basket.db.templates import render, work
from basket.judging.verdicts import Judged
from basket.lines.lines import Lines
from basket.lines.roles import conventional_columns, find_column
from basket.lines.settings import LineSettings
from basket.lines.source import Source
from basket.mining.mine import Mined
from basket.mining.strata import bitmaps_in_parts, lanes

log = logging.getLogger("basket")
progress = logging.getLogger("basket.progress")

MONEY_ROLES = ("price", "amount", "customer", "time")  # the last two match refunds to purchases


def has_money(source: Source, settings: LineSettings) -> bool:
    given = {"price": settings.price, "amount": settings.amount}
    return any(
        conventional_columns(source, role) if name is None else find_column(source, role, name)
        for role, name in given.items()
    )


def read_sales(database: Database, lines: Lines) -> None:
    """Call this after `read_baskets`, in its transaction."""
    database.run(render("judging/sales", lines=lines))


def value_rules(database: Database, lines: Lines, mined: Mined, judged: Judged) -> dict[str, Any]:
    """Fill the work tables `rhs_values` and, for examined rules, `revenues`. Returns the run's totals."""
    progress.info("Adding up revenue")
    database.run(render("judging/refunded", lines=lines))
    totals = database.row(render("judging/money_totals"))
    if totals["unmatched"]:
        log.warning(
            "Of %s in refunds, %s match no earlier purchase of the item by that customer, and are not deducted.%s",
            f"{totals['refunded']:,.2f}",
            f"{totals['unmatched']:,.2f}",
            "" if lines.roles.customer else " Name the customer's column with --customer.",
        )
    if totals["without_value"]:
        log.warning(
            "%s purchases have no usable price or amount, and add nothing to revenue.", f"{totals['without_value']:,}"
        )
    if mined.rules.count:
        database.run(render("judging/net_values", lines=lines))
        longest = min(mined.search.settings.max_rhs, mined.search.longest - 1)
        database.run(render("judging/rhs_values", rules=mined.rules.relation, longest=longest))
    if judged.examined:
        database.run(render("judging/examined_sets"))
        longest = database.row(render("judging/set_sizes"))["longest"]
        for part in bitmaps_in_parts(database, work("baskets"), mined.search.baskets, words=1):
            database.run(render("judging/revenues", longest=longest, lanes=lanes(database), adds=part > 0))
    return totals
