"""Reads what was bought, by whom, and for how much, with as few passes over the lines as those need."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from basket.db.database import Database
from basket.lines.lines import Lines
from basket.mining.baskets import Baskets, read_baskets, read_codes
from basket.mining.invoices import Purchases, baskets_of, purchases_of, read_invoices
from basket.mining.visits import Visits, has_visits, read_visits, visits_of


@dataclass(frozen=True)
class Shopping:
    baskets: Baskets
    visits: Visits | None  # None if the lines have no customer, time, store or column to control for
    purchases: Purchases | None


def read_shopping(
    database: Database,
    lines: Lines,
    controls: Mapping[str, str] | None = None,
    *,
    with_visits: bool = True,
    with_money: bool = False,
    baskets: Baskets | None = None,
) -> Shopping:
    """Pass the `baskets` if they are known already, as in a refresh."""
    controls = controls or {}
    with_visits, with_money = with_visits and has_visits(lines, controls), with_money and lines.is_priced
    if baskets and not with_money:
        return Shopping(baskets, read_visits(database, lines, controls) if with_visits else None, None)
    if not (with_visits or lines.has_returns):
        return Shopping(read_baskets(database, lines), None, None)
    codes = baskets.codes if baskets else read_codes(database, lines)
    invoices = read_invoices(database, lines, codes.table, codes.lines, valued=with_money, highest=controls)
    baskets = baskets or baskets_of(database, lines, codes, invoices)
    visits = visits_of(database, lines, invoices, controls) if with_visits else None
    if not with_money:
        database.drop(invoices.table, invoices.to_net)
    return Shopping(baskets, visits, purchases_of(database, lines, invoices) if with_money else None)
