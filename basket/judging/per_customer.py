"""The last tests of a rule, and what it adds: its buyers' baskets with the left side, against their other baskets."""

from __future__ import annotations

import math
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
TERMS_PER_BATCH, INDEXES_PER_BATCH = 40_000_000, 15_000_000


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
    promoted = None
    if promotions:
        promoted = step("promoted:sides", frequent=frequent, comparisons=comparisons, promotions=promotions)
    limits = {"most_baskets": MOST_BASKETS, "least_hits": LEAST_HITS, "least_customers": LEAST_CUSTOMERS}
    samples = step("held:samples", comparisons=comparisons, customers=shoppers.buyers, **limits)
    held = step("held:baskets", holders=holders, shoppers=shoppers, samples=samples, promoted=promoted)
    buyers = step("held:buyers", held=held)
    estimates, is_promoted = None, promotions is not None
    batches, parts = _divide(database, shoppers, comparisons, samples, held)
    for number in range(batches):
        with database.scope() as scope:
            batch = _part(database, comparisons, number, batches)
            models = step("comparisons:models", comparisons=batch)
            chances = fit_chances(database, shoppers, holders, models)
            if promoted:
                fitted = {"models": models, "cell_counts": chances.counts, "chances": chances}
                index = step("promoted:index", sides=promoted, **fitted)
                chances = replace(chances, promotions=PromotionIndex(promoted, index))
            habits = _habits(database, shoppers, batch, holders, buyers, chances) if shoppers.any_return else None
            for place in range(number, batches * parts, batches):
                part = _part(database, batch, place, batches * parts)
                with_lhs = step("with_lhs", held=held, comparisons=part, holders=holders, chances=chances)
                values = {"buyers": buyers, "habits": habits, "comparisons": part, "promotions": is_promoted}
                estimates = scope.keep(database.append(estimates, _query("estimates", with_lhs=with_lhs, **values)))
                database.drop(with_lhs)
    return step("tests", estimates=estimates, shoppers=shoppers, comparisons=comparisons, promotions=is_promoted)


def _divide(
    database: Database, shoppers: Shoppers, comparisons: WorkTable, samples: WorkTable, held: WorkTable
) -> tuple[int, int]:
    """How many batches of models, and how many parts in each. All at once would take gigabytes.

    A batch has an index for each model and week or store, and a habit for each model and buyer. A part has a row for
    each comparison and buyer; it scans `held`, so none is smaller.
    """
    if database.memory_limit is None:
        return 1, 1
    work = database.row(_query("comparisons:work", comparisons=comparisons, samples=samples))
    needed = max(work["terms"] / TERMS_PER_BATCH, work["models"] * sum(shoppers.widths) / INDEXES_PER_BATCH)
    batches = min(math.ceil(needed), work["models"])
    return batches, math.ceil(work["terms"] / batches / max(TERMS_PER_PART, held.rows))


def _part(database: Database, comparisons: WorkTable, part: int, parts: int) -> WorkTable:
    if parts == 1:
        return comparisons
    return database.materialize(_query("comparisons:part", comparisons=comparisons, part=part, parts=parts))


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
