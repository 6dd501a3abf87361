"""Baskets by their customers and covariates, and the chance of an item at each value of those."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Annotated

from basket.db.database import Database
from basket.db.templates import render
from basket.db.work_tables import Columns, WorkTable
from basket.lines.promotions import Promotions
from basket.mining.baskets import Baskets
from basket.mining.bitmaps import grouping_in_arrays
from basket.mining.counting import size_ranges
from basket.mining.visits import Visits
from basket.runs.summaries import MiningSummary, few_come_back
from basket.wording import FEW_COME_BACK

# Seasons do not keep to calendar months, so time goes by the week wherever a week has this many baskets.
BASKETS_A_WEEK = 200
FEW_MODELS = 100
# Baskets without a customer are often another trade, such as a web shop beside wholesale, with goods of its own.
GUEST = "guest"


@dataclass(frozen=True)
class Covariates:
    """What the data gives a way to control for."""

    visits: Visits
    values: dict[str, int]  # how many values each column of the visits has; "week" and "month" for the time
    baskets: int
    known: int  # baskets that have a customer
    any_return: bool  # whether any customer has two
    customers: int
    of_returning: int  # baskets of the customers who have two or more
    promotions: Promotions | None
    covered: int  # baskets whose promotions are known

    @property
    def has_customers(self) -> bool:
        return self.known > 0

    def controls(self, *, weekly: bool = False) -> list[str]:
        """Those that vary. Fitting is cheapest with the most values last."""
        weekly = weekly or self.baskets >= BASKETS_A_WEEK * self.values["week"]
        varying = [
            name for name, values in self.values.items() if values > 1 and name != ("month" if weekly else "week")
        ]
        return sorted(varying, key=self.values.__getitem__)

    @property
    def any_usable(self) -> bool:
        return self.has_customers or bool(self.controls()) or self.promotions is not None


@dataclass(frozen=True)
class Shoppers:
    baskets: Annotated[WorkTable, Columns("basket", "buyer_id", "known", "cell", "group_id", "products", "day")]
    cells: Annotated[
        WorkTable, Columns("cell", "group_id", "stratum", "count", "size")
    ]  # and c1, c2, ... of the controls
    widths: tuple[int, ...]  # a number above every stratum, and above the values of each control
    controls: list[str]
    has_customers: bool
    any_return: bool
    buyers: int  # customers, and baskets without one
    promotions: Promotions | None = None


@dataclass(frozen=True)
class PromotionIndex:
    sides: WorkTable  # (side, occasion), where it was promoted
    index: WorkTable


@dataclass(frozen=True)
class Chances:
    """The factors of the models of sql/judging/per_customer/chances.sql."""

    counts: WorkTable
    rates: WorkTable
    widths: tuple[int, ...]  # above the strata, and above the values of each control
    indexes: tuple[WorkTable, ...] = ()
    promotions: PromotionIndex | None = None


def find_covariates(
    database: Database, visits: Visits | None, baskets: Baskets, promotions: Promotions | None
) -> Covariates | None:
    if visits is None:
        return None
    controls = [GUEST, "store", "week", "month", *visits.controls]
    values = {"visits": visits.of(baskets), "controls": controls}
    found = database.row(render("judging/per_customer/shoppers:spread", **values))
    most_visits = found["most_visits"]
    counts = {control: found[control] for control in controls}
    covered = 0
    if promotions:
        covered = database.value(
            render("judging/per_customer/shoppers:covered", baskets=baskets, promotions=promotions)
        )
    return Covariates(
        visits,
        counts,
        found["baskets"],
        found["known"],
        most_visits > 1,
        found["customers"],
        found["of_returning"],
        promotions,
        covered,
    )


def controls_summary(covariates: Covariates | None) -> MiningSummary:
    """What was controlled for, with the user's column, and which of the usual three could not be."""
    controlled = {}
    if covariates is not None:
        roles = covariates.visits.roles
        columns = {"customer": roles.customer, "store": roles.store, "week": roles.time, "month": roles.time}
        names = {control: column.name for control, column in columns.items() if column}
        for control in ["customer"] * covariates.has_customers + [c for c in covariates.controls() if c != GUEST]:
            own = covariates.visits.controls.get(control)
            controlled[own or control] = own or names[control]
        if covariates.promotions:
            controlled["promotion"] = covariates.promotions.name
    seen = {"season" if control in ("week", "month") else control for control in controlled}
    return {
        "controlled": controlled,
        "baskets_with_customer": covariates.known if covariates else 0,
        "baskets_of_returning": covariates.of_returning if covariates else 0,
        "baskets_covered_by_promotions": covariates.covered if covariates else 0,
        "uncontrolled": [what for what in ("customer", "store", "season") if what not in seen],
    }


def control_notices(covariates: Covariates | None) -> list[str]:
    """Where a control reaches less far than its name suggests."""
    notices = []
    if covariates and few_come_back(controls_summary(covariates) | {"baskets": covariates.baskets}):
        notices.append(FEW_COME_BACK)
    if covariates and covariates.promotions and covariates.covered < covariates.baskets:
        notices.append(
            f"The promotions cover {covariates.covered:,} of {covariates.baskets:,} baskets. The others lie in "
            "stores that the table lacks, or have no store or time, so their figures do not allow for promotions."
        )
    return notices


def find_shoppers(
    database: Database,
    baskets: Baskets,
    covariates: Covariates | None,
    controls: list[str],
    promotions: Promotions | None = None,
) -> Shoppers:
    visits = covariates.visits.of(baskets) if covariates else render("mining/visits:unknown", baskets=baskets)
    values = {"visits": visits, "controls": controls, "baskets": baskets, "promotions": promotions}
    table = database.materialize(render("judging/per_customer/shoppers:baskets", **values))
    cells = database.materialize(render("judging/per_customer/shoppers:cells", baskets=table, controls=controls))
    return Shoppers(
        table,
        cells,
        tuple(database.row(render("judging/per_customer/shoppers:widths", cells=cells, controls=controls)).values()),
        controls,
        bool(covariates and covariates.has_customers),
        bool(covariates and covariates.any_return),
        covariates.customers + covariates.baskets - covariates.known if covariates else baskets.count,
        promotions,
    )


def find_holders(database: Database, baskets: Baskets, shoppers: Shoppers, itemsets: WorkTable) -> WorkTable:
    """(key, basket, buyer_id, cell), for each basket that holds one of `itemsets` (key, items)."""
    values = {"baskets": baskets, "shoppers": shoppers, "size_ranges": size_ranges(database, itemsets)}
    return database.materialize(render("judging/per_customer/holders", itemsets=itemsets, **values))


def fit_chances(database: Database, shoppers: Shoppers, holders: WorkTable, models: WorkTable) -> Chances:
    """The rates first, then an index for each control in turn."""
    counts = render("judging/per_customer/chances:cell_counts", holders=holders, shoppers=shoppers, models=models)
    values = {"models": models, "cell_counts": database.materialize(counts)}
    rates = database.materialize(render("judging/per_customer/chances:rates", width=shoppers.widths[0], **values))
    chances = Chances(values["cell_counts"], rates, shoppers.widths)
    for _ in shoppers.controls:
        with grouping_in_arrays(database, dense=models.rows > FEW_MODELS):
            index = database.materialize(render("judging/per_customer/chances:next_index", chances=chances, **values))
        chances = replace(chances, indexes=(*chances.indexes, index))
    return chances
