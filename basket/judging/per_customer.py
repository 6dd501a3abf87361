"""The last tests of a rule, and what it adds: its buyers' baskets with the left side, against their other baskets."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from basket.db.database import Database
from basket.db.templates import Template, render
from basket.db.work_tables import WorkTable
from basket.judging.shoppers import Chances, PromotionIndex, Shoppers, find_holders, fit_chances
from basket.mining.itemsets import Itemsets

# A left side in more baskets than this is tested on a sample of its customers, but on no fewer than the next two allow.
MOST_BASKETS = 30_000
LEAST_HITS = 1_000  # baskets with both sides
LEAST_CUSTOMERS = 2_000
# Past so many chances to sum, some baskets stand in for the rest where a customer never bought the right side.
# The estimate hardly depends on that sum, and such customers are most of the work.
MOST_TERMS = 5_000_000
ENOUGH_VISITS = 12
TERMS_PER_PART = 1_000_000


def compare_per_customer(
    database: Database,
    frequent: Itemsets,
    shoppers: Shoppers,
    examined: WorkTable,
    size_tests: WorkTable,
    *,
    every_rule: bool,
) -> WorkTable | None:
    """See sql/judging/per_customer/tests.sql. None if no rule has come this far; `every_rule` gets figures anyway."""

    def step(name: str, **values: object) -> WorkTable:
        return database.materialize(_query(name, **values))

    baskets, promotions = frequent.baskets, shoppers.promotions
    about_controls = None
    if baskets.has_attributes and shoppers.controls:
        about_controls = step("about_controls", baskets=baskets, shoppers=shoppers)
    tested = {"size_tests": size_tests, "examined": examined, "every_rule": every_rule}
    comparisons = step("comparisons:passed", about_controls=about_controls, **tested)
    if not comparisons.rows:
        return None
    itemsets = step("comparisons:itemsets", frequent=frequent, comparisons=comparisons)
    holders = find_holders(database, baskets, shoppers, itemsets)
    models = step("comparisons:models", comparisons=comparisons)
    chances, promoted = fit_chances(database, shoppers, holders, models), None
    if promotions:
        promoted = step("promoted:sides", frequent=frequent, comparisons=comparisons, promotions=promotions)
        index = step("promoted:index", models=models, cell_counts=chances.counts, chances=chances, sides=promoted)
        chances = replace(chances, promotions=PromotionIndex(promoted, index))

    limits = {"most_baskets": MOST_BASKETS, "least_hits": LEAST_HITS, "least_customers": LEAST_CUSTOMERS}
    samples = step("held:samples", comparisons=comparisons, customers=shoppers.buyers, **limits)
    held = step("held:baskets", holders=holders, shoppers=shoppers, samples=samples, promoted=promoted)
    buyers = step("held:buyers", held=held)
    habits = _habits(database, shoppers, comparisons, holders, buyers, chances) if shoppers.any_return else None
    estimates, is_promoted = None, promotions is not None
    for part in _in_parts(database, comparisons, samples, held):
        with_lhs = step("with_lhs", held=held, comparisons=part, holders=holders, chances=chances)
        values = {"buyers": buyers, "habits": habits, "comparisons": part, "promotions": is_promoted}
        estimates = database.append(estimates, _query("estimates", with_lhs=with_lhs, **values))
        database.drop(with_lhs)
    return step("tests", estimates=estimates, shoppers=shoppers, comparisons=comparisons, promotions=is_promoted)


def _in_parts(database: Database, comparisons: WorkTable, samples: WorkTable, held: WorkTable) -> Iterator[WorkTable]:
    """A row for each comparison and buyer would take gigabytes. Each part scans `held`, so none is smaller."""
    parts = 1
    if database.memory_limit is not None:
        terms = database.value(_query("comparisons:terms", comparisons=comparisons, samples=samples))
        parts = math.ceil(terms / max(TERMS_PER_PART, held.rows))
    if parts == 1:
        yield comparisons
        return
    for part in range(parts):
        query = _query("comparisons:part", comparisons=comparisons, part=part, parts=parts)
        yield database.materialize(query)


def _habits(
    database: Database,
    shoppers: Shoppers,
    comparisons: WorkTable,
    holders: WorkTable,
    buyers: WorkTable,
    chances: Chances,
) -> WorkTable:
    visits = database.materialize(_query("habits:visits", shoppers=shoppers, holders=holders, comparisons=comparisons))
    query = _query("habits:wanted", visits=visits, buyers=buyers, comparisons=comparisons, holders=holders)
    wanted = database.materialize(query)
    terms, thinned = database.value(_query("habits:terms", wanted=wanted)), None
    if terms > MOST_TERMS:
        thinned = database.materialize(_query("habits:thinned", visits=visits, shoppers=shoppers, enough=ENOUGH_VISITS))
    query = _query("habits:summed", wanted=wanted, visits=visits, thinned=thinned, chances=chances)
    return database.materialize_shares(query, terms)


def _query(name: str, **values: object) -> Template:
    return render(f"judging/per_customer/{name}", **values)
