"""--top-k: the k commonest rules that reach the confidence, with those that tie with the last."""

from __future__ import annotations

from basket.db.database import Database
from basket.db.templates import render
from basket.mining.baskets import Baskets
from basket.mining.focus import NamedItems
from basket.mining.itemsets import raise_min_count
from basket.mining.rules import Rules, generate_rules
from basket.mining.settings import SearchSettings
from basket.mining.thresholds import find_itemsets, given_confidence, given_count

FIRST_SUPPORT = 0.004
STEP = 4


def find_top_rules(
    database: Database, baskets: Baskets, named: NamedItems, settings: SearchSettings, top_k: int
) -> Rules:
    """Searches only the commonest itemsets, so that dense data cannot explode, and widens until there are k rules."""
    lowest, confidence = given_count(baskets, settings) or 1, given_confidence(settings)
    floor = max(lowest, round(baskets.count * FIRST_SUPPORT))
    most = max(2_000, STEP * top_k)
    while True:
        frequent = find_itemsets(database, baskets, named, settings, floor, most)
        rules = generate_rules(database, frequent, named, confidence, settings)
        if rules.count >= top_k:
            count = database.value(render("mining/statistics:count_at_rank", rows=rules.relation, rank=top_k))
            return generate_rules(database, raise_min_count(database, frequent, count), named, confidence, settings)
        if frequent.min_count > floor:
            most *= STEP
        elif floor > lowest:
            floor = max(lowest, floor // STEP)
        else:
            return rules
