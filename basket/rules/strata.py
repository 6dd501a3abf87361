"""Counts itemsets by basket size, into the work table `profiles`."""

from __future__ import annotations

from contextlib import AbstractContextManager

from basket.db.database import Database
from basket.db.quoting import Sql
from basket.db.templates import render

STRATA = 128  # more than any basket size leads to


def place_baskets(database: Database, baskets: Sql, *, grouped: bool = False) -> None:
    """Give each basket a bit, in `places`. With `grouped`, `baskets` has a `group_id`."""
    database.run(render("judging/places", baskets=baskets, grouped=grouped, strata=STRATA))


def count_by_size(database: Database, baskets: Sql) -> None:
    """Count the itemsets of the work table `sets` on the placed baskets. Leaves their items' `bitmaps`."""
    database.run(render("judging/bitmaps", baskets=baskets))
    database.run(render("judging/profiles", longest=database.value(render("judging/longest_set"))))


def joins_as_written(database: Database) -> AbstractContextManager[None]:
    """The templates put the small side of each join last; the optimiser cannot see through unnested lists."""
    return database.configured(disabled_optimizers="join_order,build_side_probe_side")
