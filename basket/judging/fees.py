"""Keeps fees out of all that is trusted, offered or advised."""

from __future__ import annotations

from dataclasses import replace

from basket.db.database import Database
from basket.db.templates import Query, render
from basket.db.work_tables import WorkTable
from basket.lines.fees import Fees
from basket.mining.baskets import Baskets
from basket.mining.focus import NamedItems
from basket.mining.rules import Rules

NOT_A_PRODUCT = "not a product"


def set_fees_aside(database: Database, rules: Rules, fees: Fees) -> tuple[Rules, WorkTable | None]:
    """The rules between goods; and the others, if there are any, as rows of `Verdicts.table`."""
    if not fees or not rules.count:
        return rules, None
    itemsets = database.materialize(render("judging/fees:itemsets", frequent=rules.itemsets, fees=fees.codes))
    of_fees = database.materialize(render("judging/fees:verdicts", rules=rules, itemsets=itemsets))
    if not of_fees.rows:
        return rules, None
    count = rules.count - of_fees.rows
    relation = render("judging/fees:other_rules", rules=rules.relation, itemsets=itemsets) if count else None
    return replace(rules, relation=relation, count=count), of_fees


def also_excluding(database: Database, named: NamedItems, baskets: Baskets, fees: Fees) -> NamedItems:
    """For the stages that find what to offer: to them, a fee is an item of --exclude."""
    if not fees:
        return named
    query = render("judging/fees:excluded", named=named.table, items=baskets.items, fees=fees.codes)
    return replace(named, table=database.materialize(query), exclude=True)


def goods(baskets: Baskets, fees: Fees) -> Query:
    """`baskets.items` without the fees."""
    return render("judging/fees:goods", items=baskets.items, fees=fees.codes) if fees else baskets.items
