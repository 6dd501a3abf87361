"""What replaces each product of a category, and which could go."""

from __future__ import annotations

import logging
from dataclasses import dataclass

from basket.db.database import Database
from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.judging.fees import goods
from basket.judging.shoppers import Covariates
from basket.judging.variants import find_variants
from basket.lines.fees import Fees
from basket.lines.lines import Lines
from basket.review.categories import Categories
from basket.review.pairs import Contents, Pairs, trusted_pairs
from basket.review.sales import Sales

progress = logging.getLogger("basket.progress")

DESTINATIONS = 10  # kept for each product


@dataclass(frozen=True)
class Limits:
    """Time goes by the purchases of a product's shelf, so that a seasonal category's quiet months do not count."""

    # A product was launched or stopped if it has no sale in this much of the start or the end, with so low a chance.
    least_gap: float = 0.05
    gap_chance: float = 0.01
    # Small sellers make up this much of their shelf together, and each sells less than this much of its average.
    tail: float = 0.1
    of_average: float = 0.5
    # A candidate was on sale for long enough to be judged. Its buyers readily buy others, and its replacement most.
    least_time_on_sale: float = 0.5
    most_exclusive: float = 0.25
    most_loyalty: float = 2 / 3
    least_share: float = 0.1
    # A share is evidence if so many buyers make it, and none of them more than this much of it.
    least_shared_buyers: int = 4
    most_of_one_buyer: float = 0.5


def find_switching(
    database: Database,
    lines: Lines,
    contents: Contents,
    categories: Categories,
    sales: Sales,
    covariates: Covariates | None,
    significance: float,
) -> WorkTable:
    """See sql/review/switching.sql. Complements share their buyers too, but one cannot replace the other."""
    progress.info("Following buyers between products")
    values = {"habits": sales.habits, "products": categories.products, "most": DESTINATIONS, "limits": Limits()}
    switching = database.materialize(render("review/switching", **values))
    values = {"switching": switching, "products": categories.products}
    with database.scope() as scope:
        rivals = database.materialize(render("review/assortment:rivals", **values))
        variants = find_variants(database, lines, contents.baskets, rivals)
        doubtful = database.materialize(render("review/assortment:no_variants", rivals=rivals, variants=variants))
        trusted, _ = trusted_pairs(database, lines, contents, doubtful, covariates, significance)
        if not trusted:
            return switching
        return scope.keep(
            database.materialize(render("review/assortment:without_complements", trusted=trusted, **values))
        )


def weigh_assortment(
    database: Database,
    lines: Lines,
    contents: Contents,
    fees: Fees,
    categories: Categories,
    sales: Sales,
    switching: WorkTable,
    covariates: Covariates | None,
    significance: float,
) -> WorkTable:
    """The rows of stored_assortment. Only small sellers are tested for complements in the whole shop."""
    limits = Limits()
    values = {"sales": sales, "products": categories.products, "is_priced": contents.is_priced, "limits": limits}
    products = database.materialize(render("review/products", **values))
    pairs = Pairs(
        render("review/assortment:small_sellers", products=products),
        render("review/pairs:ids", table=goods(contents.baskets, fees)),
    )
    with database.scope() as scope:
        trusted, _ = trusted_pairs(database, lines, contents, pairs, covariates, significance)
        values = {"products": products, "switching": switching, "trusted": trusted, "limits": limits}
        return scope.keep(database.materialize(render("review/assortment:stored", categories=categories, **values)))
