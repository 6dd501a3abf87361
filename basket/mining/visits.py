"""Who bought each basket, when and where."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from basket.db.database import Database
from basket.db.quoting import Sql
from basket.db.templates import Query, render
from basket.db.work_tables import Columns, WorkTable
from basket.lines.lines import Lines
from basket.lines.roles import Roles
from basket.mining.baskets import Baskets
from basket.mining.invoices import Invoices


@dataclass(frozen=True)
class Visits:
    by_key: Annotated[WorkTable, Columns("customer", "time", "store")]  # and those of `key` and `controls`
    key: list[Sql]
    roles: Roles
    controls: Mapping[str, str]  # further columns, each with the user's name for it

    def of(self, baskets: Baskets) -> Query:
        """(basket, group_id, items, products, customer, time, store, ...), to follow FROM. `basket` is the rowid."""
        return render("mining/visits:of_baskets", visits=self, baskets=baskets)


def has_visits(lines: Lines, controls: Mapping[str, str]) -> bool:
    return bool(lines.roles.customer or lines.roles.time or lines.roles.store or controls)


def read_visits(database: Database, lines: Lines, controls: Mapping[str, str]) -> Visits:
    """Where nothing else is needed of the lines."""
    table = database.materialize(render("mining/visits:by_key", lines=lines, controls=list(controls)))
    return Visits(table, lines.basket_key, lines.roles, controls)


def visits_of(database: Database, lines: Lines, invoices: Invoices, controls: Mapping[str, str]) -> Visits:
    table = database.materialize(render("mining/visits:of_invoices", invoices=invoices, controls=list(controls)))
    return Visits(table, lines.basket_key, lines.roles, controls)
