"""--top-k: the k commonest rules that reach the confidence, with those that tie with the last."""

from __future__ import annotations

from fractions import Fraction

from basket.db.database import Database
from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.mining.apriori import Search
from basket.mining.baskets import Baskets
from basket.mining.rules import Rules, generate_rules
from basket.mining.settings import MineSettings
from basket.mining.thresholds import find_itemsets, given_count

FIRST_SUPPORT = 0.004
STEP = 4


def find_top_rules(
    database: Database,
    baskets: Baskets,
    settings: MineSettings,
    named: WorkTable | None,
    top_k: int,
    confidence: Fraction,
) -> tuple[Search, Rules]:
    """Searches only the commonest itemsets, so that dense data cannot explode, and widens until there are k rules."""
    lowest = given_count(baskets, settings) or 1
    floor = max(lowest, round(baskets.count * FIRST_SUPPORT))
    most = max(2_000, STEP * top_k)
    while True:
        search = find_itemsets(database, baskets, settings, named, floor, most)
        rules = generate_rules(search, confidence)
        if rules.count >= top_k:
            search.raise_min_count(
                database.value(render("mining/statistics:count_at_rank", rows=rules.relation, rank=top_k))
            )
            return search, generate_rules(search, confidence)
        if search.min_count > floor:
            most *= STEP
        elif floor > lowest:
            floor = max(lowest, floor // STEP)
        else:
            return search, rules
