"""Baskets by their customers and circumstances, and the chance of an item in each circumstance."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from basket.db.database import Database
from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.mining.baskets import Baskets
from basket.mining.bitmaps import grouping_in_arrays
from basket.mining.counting import size_ranges
from basket.mining.visits import Visits

# Seasons do not keep to calendar months, so time goes by the week wherever a week has this many baskets.
BASKETS_A_WEEK = 200
FEW_MODELS = 100


@dataclass(frozen=True)
class Circumstances:
    """What the data gives a way to control for."""

    visits: Visits
    values: dict[str, int]  # how many values each column of the visits has; "week" and "month" for the time
    baskets: int
    are_known: bool  # whether any basket has a customer
    return_again: bool  # whether any customer has two

    def controls(self, *, weekly: bool = False) -> list[str]:
        """Those that vary. Fitting is cheapest with the most values last."""
        weekly = weekly or self.baskets >= BASKETS_A_WEEK * self.values["week"]
        varying = [
            name for name, values in self.values.items() if values > 1 and name != ("month" if weekly else "week")
        ]
        return sorted(varying, key=self.values.__getitem__)

    @property
    def are_telling(self) -> bool:
        return self.are_known or bool(self.controls())


@dataclass(frozen=True)
class Shoppers:
    baskets: WorkTable  # (basket, voter, known, cell, group_id, day, ...)
    cells: WorkTable  # (cell, group_id, stratum, count, size, c1, c2, ...)
    controls: list[str]
    are_known: bool
    return_again: bool


@dataclass(frozen=True)
class Chances:
    """The factors of the models of sql/judging/votes/chances.sql."""

    rates: WorkTable
    indexes: tuple[WorkTable, ...] = ()


def find_circumstances(database: Database, visits: Visits | None, baskets: Baskets) -> Circumstances | None:
    if visits is None:
        return None
    controls = ["store", "week", "month", *visits.controls]
    values = {"visits": visits.of(baskets), "controls": controls}
    found = database.row(render("judging/votes/shoppers:spread", **values))
    most_visits = found["most_visits"]
    counts = {control: found[control] for control in controls}
    return Circumstances(visits, counts, found["baskets"], most_visits > 0, most_visits > 1)


def controls_summary(found: Circumstances | None) -> dict[str, Any]:
    """What was controlled for, with the user's column, and which of the usual three could not be."""
    controlled = {}
    if found is not None:
        roles = found.visits.roles
        columns = {"customer": roles.customer, "store": roles.store, "week": roles.time, "month": roles.time}
        names = {control: column.name for control, column in columns.items() if column}
        for control in ["customer"] * found.are_known + found.controls():
            own = found.visits.controls.get(control)
            controlled[own or control] = own or names[control]
    seen = {"season" if control in ("week", "month") else control for control in controlled}
    return {
        "controlled": controlled,
        "uncontrolled": [what for what in ("customer", "store", "season") if what not in seen],
    }


def find_shoppers(database: Database, baskets: Baskets, found: Circumstances | None, controls: list[str]) -> Shoppers:
    visits = found.visits.of(baskets) if found else render("mining/visits:unknown", baskets=baskets)
    values = {"visits": visits, "controls": controls}
    table = database.materialize(render("judging/votes/shoppers:baskets", **values))
    cells = database.materialize(render("judging/votes/shoppers:cells", baskets=table, controls=controls))
    return Shoppers(table, cells, controls, bool(found and found.are_known), bool(found and found.return_again))


def find_holders(database: Database, baskets: Baskets, shoppers: Shoppers, itemsets: WorkTable) -> WorkTable:
    """(key, basket, voter, cell), for each basket that holds one of `itemsets` (key, items)."""
    values = {"baskets": baskets, "shoppers": shoppers, "size_ranges": size_ranges(database, itemsets)}
    return database.materialize(render("judging/votes/holders", itemsets=itemsets, **values))


def fit_chances(database: Database, shoppers: Shoppers, holders: WorkTable, models: WorkTable) -> Chances:
    """The rates first, then an index for each control in turn."""
    counts = render("judging/votes/chances:cell_counts", holders=holders, shoppers=shoppers, models=models)
    values = {"models": models, "cell_counts": database.materialize(counts)}
    chances = Chances(database.materialize(render("judging/votes/chances:rates", **values)))
    for _ in shoppers.controls:
        with grouping_in_arrays(database, dense=models.rows > FEW_MODELS):
            index = database.materialize(render("judging/votes/chances:next_index", chances=chances, **values))
        chances = replace(chances, indexes=(*chances.indexes, index))
    return chances
