"""Purchases, refunds and their value, for mining and segments alike. sql/lines/_purchase.sql defines them."""

from __future__ import annotations

import logging
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from basket.db.database import Database
from basket.db.templates import Query, render
from basket.db.work_tables import WorkTable
from basket.lines.lines import Lines
from basket.lines.roles import conventional_columns, find_column
from basket.lines.settings import LineSettings
from basket.lines.source import Source
from basket.wording import unmatched_refunds

log = logging.getLogger("basket")


@dataclass(frozen=True)
class Refunds:
    table: WorkTable  # (purchase, refunded), by the purchase's rowid
    totals: dict[str, Any]  # revenue, refunded, unmatched, without_value


def has_role(source: Source, settings: LineSettings, *roles: str) -> bool:
    given = {role: getattr(settings, role) for role in roles}
    return any(
        conventional_columns(source, role) if name is None else find_column(source, role, name)
        for role, name in given.items()
    )


def purchase_roles(source: Source, settings: LineSettings) -> tuple[str, ...]:
    """The roles that tell a purchase from a refund."""
    return ("quantity",) if has_role(source, settings, "quantity") else ("price", "amount")


def purchase_rows(lines: Lines, carried: Collection[str] = ()) -> Query:
    """`carried` are further columns of the lines to keep."""
    return render("lines/purchases", lines=lines, carried=list(carried))


def read_purchases(database: Database, lines: Lines) -> WorkTable:
    return database.materialize(purchase_rows(lines), numbered=True)


def match_refunds(
    database: Database, lines: Lines, purchases: WorkTable, sold_elsewhere: Query | None = None
) -> Refunds:
    """Set each refund against the customer's earlier purchases of the item, and say what could not be.

    `purchases` may lack those that no refund can undo; `sold_elsewhere` is then their value.
    """
    table = database.materialize(render("lines/refunds", lines=lines, purchases=purchases))
    totals = database.row(
        render("lines/money_totals", purchases=purchases, refunds=table, sold_elsewhere=sold_elsewhere)
    )
    if totals["unmatched"]:
        log.warning(
            "%s%s",
            unmatched_refunds(f"{totals['unmatched']:,.2f}", f"{totals['refunded']:,.2f}"),
            "" if lines.roles.customer else " Name the customer's column with --customer.",
        )
    if totals["without_value"]:
        log.warning("%s purchases have no usable price or amount, and add no money.", f"{totals['without_value']:,}")
    return Refunds(table, totals)
