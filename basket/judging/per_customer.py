"""The last test of a rule: each customer counts once, against the chance in that store and season."""

from __future__ import annotations

from basket.db.database import Database
from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.judging.shoppers import Covariates, find_holders, find_shoppers, fit_chances
from basket.mining.itemsets import Itemsets


def compare_per_customer(
    database: Database, frequent: Itemsets, covariates: Covariates, examined: WorkTable, size_tests: WorkTable
) -> WorkTable | None:
    """(rule, customers, by_customer, by_control), the last two as ln p; None if no rule has come this far."""

    def step(name: str, **values: object) -> WorkTable:
        return database.materialize(render(f"judging/per_customer/{name}", **values))

    baskets = frequent.baskets
    shoppers = find_shoppers(database, baskets, covariates, covariates.controls())
    about_controls = None
    if baskets.has_attributes and shoppers.controls:
        about_controls = step("about_controls", baskets=baskets, shoppers=shoppers)
    comparisons = step("comparisons:passed", size_tests=size_tests, examined=examined, about_controls=about_controls)
    if not comparisons.rows:
        return None
    itemsets = step("comparisons:itemsets", frequent=frequent, comparisons=comparisons)
    holders = find_holders(database, baskets, shoppers, itemsets)
    chances = fit_chances(database, shoppers, holders, step("comparisons:models", comparisons=comparisons))
    return step("tests", comparisons=comparisons, holders=holders, shoppers=shoppers, chances=chances)
