"""The thresholds of a run: those the user gave, made exact, or ones proposed from the data."""

from __future__ import annotations

import math
from fractions import Fraction

from basket.db.database import Database
from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.mining.apriori import KnownCounts, Search
from basket.mining.baskets import Baskets, item_counts
from basket.mining.focus import baskets_with_rhs, recount_in
from basket.mining.settings import DEFAULT_CONFIDENCE, MineSettings
from basket.settings import exact

# A proposal starts at one basket in 1,000, and at 10 baskets, below which a rule is mostly chance.
USUAL_SUPPORT = 0.001
TELLING_COUNT = 10
# It is lowered until this many pairs pass, and raised during the search whenever this many larger itemsets do.
ENOUGH_PAIRS = 30
PROPOSED_ITEMSETS = 10_000


def given_count(baskets: Baskets, settings: MineSettings) -> int | None:
    if settings.min_support is not None:
        return max(1, math.ceil(exact(settings.min_support) * baskets.count))
    return settings.min_count


def first_proposal(baskets: Baskets) -> int:
    return max(_telling_count(baskets), math.ceil(baskets.count * USUAL_SUPPORT))


def _telling_count(baskets: Baskets) -> int:
    return max(min(2, max(baskets.count, 1)), min(TELLING_COUNT, baskets.count // 20))


def find_itemsets(
    database: Database,
    baskets: Baskets,
    settings: MineSettings,
    named: WorkTable | None,
    min_count: int | None,
    most: int | None = None,
    known: KnownCounts | None = None,
) -> Search:
    """The whole search. Without `min_count` one is proposed; with `most`, it rises to keep that many itemsets."""
    searched = baskets_with_rhs(database, baskets, named) if settings.rhs else baskets
    search = Search(database, searched, settings, min_count or first_proposal(searched), named, known)
    if min_count is None:
        _lower_until_enough_pairs(search)
        most = PROPOSED_ITEMSETS
    else:
        search.find_pairs()
    search.thinned_to = most or 0
    while most is not None:
        if search.itemsets - search.levels[0].itemsets > most:
            search.raise_min_count(database.value(render("mining/search/crowded_count", search=search, most=most)))
        if not search.find_next_level():
            break
    search.finish()
    return recount_in(baskets, search) if settings.rhs else search


def _lower_until_enough_pairs(search: Search) -> None:
    baskets, settings = search.baskets, search.settings
    lowest, telling = min(2, max(baskets.count, 1)), _telling_count(baskets)
    while True:
        search.find_pairs()
        pairs = sum(level.itemsets for level in search.levels[1:])
        all_pairs = pairs == math.comb(baskets.codes.item_ids, 2)
        floor = telling if pairs else lowest
        if pairs >= ENOUGH_PAIRS or all_pairs or search.min_count <= floor or settings.max_length == 1:
            return
        search.min_count = max(floor, search.min_count // 4)


def choose_confidence(search: Search) -> Fraction:
    """The user's, or the default; in a run with no threshold at all, lower if few pairs reach the default."""
    settings = search.settings
    if settings.min_confidence is not None:
        return exact(settings.min_confidence)
    if settings.proposes_support and search.longest > 1:
        reached = search.database.value(render("mining/search/pair_confidence", search=search, rank=ENOUGH_PAIRS))
        return min(exact(DEFAULT_CONFIDENCE), Fraction(math.floor(reached * 100), 100))
    return exact(DEFAULT_CONFIDENCE)


def advice_without_rules(search: Search, confidence: Fraction) -> str:
    """Why a run has no rules, and what would give some."""
    database, baskets = search.database, search.baskets
    if not baskets.count:
        return "There are no baskets, so no support gives a rule. Check the table and --where."
    if search.settings.max_length == 1:
        return "A rule needs two items, which --max-length 1 rules out."
    if search.settings.lhs or search.settings.rhs or search.settings.exclude or baskets.codes.ancestors:
        return "No rule fits the items asked for at these thresholds. Lower --min-count or --min-confidence."
    if search.longest > 1:
        best = math.floor(database.value(render("mining/search/pair_confidence", search=search, rank=1)) * 1000) / 1000
        return f"No rule reaches a confidence of {float(confidence):g}. --min-confidence {best:g} would give some."
    if max(baskets.lengths) < 2:
        count, found = item_counts(database, baskets, 1).highest, "No basket has two items, so there are no rules."
        return found if search.itemsets else f"{found} {_support(count, baskets)} would give itemsets."
    count = min(search.min_count, item_counts(database, baskets, 2).at_rank)
    while not (found_count := _highest_pair_count_from(search, count)):
        count = max(1, count // 3)
    return f"No two items share {search.min_count:,} baskets. {_support(found_count, baskets)} would give pairs."


def _highest_pair_count_from(search: Search, count: int) -> int:
    if count == 1:
        return 1
    lower = Search(search.database, search.baskets, search.settings, count)
    lower.find_pairs()
    highest = render("mining/statistics:count_at_rank", rows=lower.pairs, rank=1)
    return search.database.value(highest) if lower.longest > 1 else 0


def _support(count: int, baskets: Baskets) -> str:
    share = Fraction(count, baskets.count)
    scale = 10 ** (2 - math.floor(math.log10(share)))
    return f"--min-count {count} (--min-support {math.floor(share * scale) / scale:g})"
