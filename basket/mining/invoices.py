"""One pass over the lines, to a row for each invoice. Baskets, visits and money are all read from that.

An invoice is all the lines of one basket key, whether or not they add up to a purchase. Most invoices are plain: each
line buys a known item, at a known price. Only the lines of the others are read again, and netted.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Annotated

from basket.db.database import Database
from basket.db.quoting import Sql
from basket.db.templates import render
from basket.db.work_tables import Columns, WorkTable
from basket.lines.lines import Lines
from basket.lines.purchases import Refunds, match_refunds, purchase_rows
from basket.mining.baskets import Baskets, Codes, account_for_lines, group_lines, in_parts

STORED_BYTES_PER_LINE = 24  # an id and a value, the id again among the items, and a share of the other columns
# Invoices read more columns than baskets do, so each further scan of a source that is not in basket order costs more.
LARGER_PARTS = 6


@dataclass(frozen=True)
class Invoices:
    """sql/mining/invoices/invoices.sql describes the columns of `table`."""

    table: Annotated[WorkTable, Columns("customer", "time", "store", "is_plain", "items", "lines")]
    key: tuple[Sql, ...]
    to_net: Annotated[WorkTable, Columns("lines")]  # the keys of those that are not plain


@dataclass(frozen=True)
class Purchases:
    """The money of the lines. `netted` has the purchases of the invoices that are not plain.

    It also has those of plain invoices that a refund may undo. They have an `is_plain` of 1, and are in both tables.
    """

    invoices: Invoices
    netted: Annotated[WorkTable, Columns("item_key", "value", "bought", "is_plain")]


def read_invoices(
    database: Database,
    lines: Lines,
    ids: WorkTable,
    line_count: int,
    *,
    valued: bool,
    by_customer: bool = False,
    lowest: Collection[str] = (),
    highest: Collection[str] = (),
) -> Invoices:
    """`ids` has (item_key, id); an invoice with an item that has no id is not plain.

    `lowest` and `highest` are further columns of the lines, of which each invoice keeps that value.
    """
    key = (*lines.basket_key, *[Sql("customer")] * by_customer)
    read = [role for role in ("quantity", "customer", "time", "store") if getattr(lines.roles, role)]
    read += ["amount"] * lines.is_priced
    values = {"key": key, "read": read, "ids": ids, "valued": valued, "lowest": list(lowest), "highest": list(highest)}
    table = database.materialize_parts(
        (
            render("mining/invoices/invoices", lines=lines, part=p, **values)
            for p in in_parts(database, lines, line_count, LARGER_PARTS)
        ),
        size=line_count * STORED_BYTES_PER_LINE,
    )
    return Invoices(table, key, database.materialize(render("mining/invoices/netting:keys", table=table, key=key)))


def baskets_of(database: Database, lines: Lines, codes: Codes, invoices: Invoices) -> Baskets:
    if lines.hierarchy or lines.attributes:  # which add items that no line has
        return account_for_lines(database, lines, codes, group_lines(database, lines, codes))
    netted = None
    if invoices.to_net.rows:
        line_count = int(database.value(render("mining/invoices/netting:line_count", invoices=invoices)))
        netted = group_lines(database, _lines_to_net(lines, invoices), replace(codes, lines=line_count, no_basket=0))
    query = render("mining/invoices/baskets", invoices=invoices, netted=netted)
    table = database.materialize(query, numbered=True, size=codes.stored_bytes)
    database.drop(*filter(None, [netted]))
    return account_for_lines(database, lines, codes, table)


def purchases_of(database: Database, lines: Lines, invoices: Invoices, carried: Collection[str] = ()) -> Purchases:
    """The invoices must be valued. `carried` are further columns of the lines to keep."""
    carried = [*carried, "is_plain"]
    netted = database.materialize(purchase_rows(_lines_to_net(lines, invoices), carried), numbered=True)
    if netted.rows and lines.roles.customer:
        refundable = render("mining/invoices/netting:refundable_lines", lines=lines, invoices=invoices, netted=netted)
        database.append(netted, purchase_rows(replace(lines, relation=refundable), carried))
    return Purchases(invoices, netted)


def refunds_of(database: Database, lines: Lines, purchases: Purchases) -> Refunds:
    elsewhere = render("mining/invoices/netting:sold_elsewhere", purchases=purchases)
    return match_refunds(database, lines, purchases.netted, sold_elsewhere=elsewhere)


def _lines_to_net(lines: Lines, invoices: Invoices) -> Lines:
    return replace(lines, relation=render("mining/invoices/netting:lines_to_net", lines=lines, invoices=invoices))
