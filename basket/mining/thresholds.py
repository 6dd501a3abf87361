"""The thresholds of a run: those the user gave, made exact, or ones proposed from the data."""

from __future__ import annotations

import math
from fractions import Fraction

from basket.db.database import Database
from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.errors import SearchTooLargeError
from basket.mining.apriori import KnownCounts, Search
from basket.mining.baskets import Baskets, item_counts
from basket.mining.focus import baskets_with_rhs, recount_in
from basket.mining.settings import DEFAULT_CONFIDENCE, MineSettings
from basket.settings import exact

# A proposal starts as low as a fixed budget of work allows: where at most this many pairs can pass.
MOST_PAIRS = 1_000_000
TELLING_COUNT = 10  # below it, a rule is mostly chance
# It is lowered until this many pairs pass, and raised during the search whenever this many larger itemsets do.
ENOUGH_PAIRS = 30
PROPOSED_ITEMSETS = 20_000
RISE = 1.25  # after a search that proved too large
# In a wide range, even a firm rule seldom reaches the default confidence. It is lowered until this many pairs pass.
WANTED_PAIRS = 6_000
USEFUL_CONFIDENCE = 0.1


def given_count(baskets: Baskets, settings: MineSettings) -> int | None:
    if settings.min_support is not None:
        return max(1, math.ceil(exact(settings.min_support) * baskets.count))
    return settings.min_count


def first_proposal(baskets: Baskets) -> int:
    pairs_in_baskets = sum(math.comb(length, 2) * count for length, count in baskets.lengths.items())
    return max(_telling_count(baskets), min(pairs_in_baskets // MOST_PAIRS, baskets.count))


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
    start, most = min_count or first_proposal(searched), PROPOSED_ITEMSETS if min_count is None else most
    lowers = min_count is None
    while True:
        search = Search(database, searched, settings, start, named, known, thinned_to=most or 0)
        try:
            _lower_until_enough_pairs(search) if lowers else search.find_pairs()
            while most is not None:
                search.thin_to(most)
                if not search.find_next_level():
                    break
            search.finish()
            break
        except SearchTooLargeError:
            if not settings.proposes_support:
                raise
            start, lowers = math.ceil(search.min_count * RISE), False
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
        wanted, enough = (_confidence_at(search, rank) for rank in (WANTED_PAIRS, ENOUGH_PAIRS))
        reached = min(max(wanted, USEFUL_CONFIDENCE), enough)
        return min(exact(DEFAULT_CONFIDENCE), Fraction(math.floor(reached * 100), 100))
    return exact(DEFAULT_CONFIDENCE)


def _confidence_at(search: Search, rank: int) -> float:
    return float(search.database.value(render("mining/search/pair_confidence", search=search, rank=rank)))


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
        best = math.floor(_confidence_at(search, 1) * 1000) / 1000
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
