"""Finds popular pairs that are bought together far less than chance allows for."""

from __future__ import annotations

import logging

from basket.db.database import Database
from basket.db.templates import render, work
from basket.judging.settings import JudgeSettings
from basket.mining.baskets import Baskets
from basket.mining.strata import count_by_size

progress = logging.getLogger("basket.progress")

FAR_LESS = 2 / 3  # the highest adjusted lift of substitutes


def find_substitutes(database: Database, baskets: Baskets, settings: JudgeSettings, name: str) -> int:
    """Fill the work table `substitutes` with rows to store, and count them."""
    progress.info("Looking for substitutes")
    database.run(render("judging/popular_sets", most=settings.popular_items))
    count_by_size(database, work("baskets"), baskets)
    values = {"most": settings.popular_items, "significance": settings.significance, "far_less": FAR_LESS}
    return database.value(render("judging/substitutes", name=name, baskets=baskets.count, **values))
