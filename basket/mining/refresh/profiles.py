"""Judging counts itemsets by basket size. Those counts, too, follow from the base and the changed baskets."""

from __future__ import annotations

from basket.db.database import Database
from basket.db.templates import render
from basket.mining.apriori import Search
from basket.mining.baskets import Baskets
from basket.mining.refresh.baskets import Delta
from basket.mining.strata import count_by_size

FEW_SETS = 20_000


def profile_all(search: Search) -> bool:
    """Fill `base_profiles` for all that later runs may ask of the base's search, if that is little."""
    few = (
        search.longest > 1
        and search.database.value(render("mining/refresh/base_sets", longest=search.longest)) <= FEW_SETS
    )
    if few:
        profile_sets(search.database, search.baskets)
    return few


def profile_sets(database: Database, baskets: Baskets) -> None:
    """Does what `count_by_size` does, and keeps the result in the work table `base_profiles`."""
    count_by_size(database, baskets.table, baskets)
    database.run(render("mining/refresh/base_profiles"))


def update_profiles(database: Database, baskets: Baskets, delta: Delta | None) -> None:
    """Does what `count_by_size` does, from `base_profiles`. Without `delta`, the baskets are those of the base."""
    missing = database.value(render("mining/refresh/profile_parts"))
    for sign, side in delta.sides() if delta else []:
        count_by_size(database, side.table, side)
        database.run(render("mining/refresh/add_profiles", sign=sign, missing=False))
    if missing:
        database.run(render("mining/refresh/swap_sets"))
        count_by_size(database, baskets.table, baskets)
        database.run(render("mining/refresh/swap_sets"))
        database.run(render("mining/refresh/add_profiles", sign=1, missing=True))
    database.run(render("mining/refresh/profiles"))
