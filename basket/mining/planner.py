"""Chooses how to count, from statistics of the data. Costs are nanoseconds of one core; only their ratios matter."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise

from basket.mining.baskets import Baskets
from basket.mining.covers import WORD_BITS, Layout

UNNEST_ENTRY = 15  # visiting one item of one basket
ARRAY_OCCURRENCE = 30  # counting one occurrence of a pair in an array
HASH_OCCURRENCE = 65  # the same in a hash table
ARRAY_SLOT = 55  # clearing and reading one slot of that array
PAIR_CANDIDATE = 150  # carrying one candidate pair to its bitmaps and back
WORD = 4.5  # fetching and combining one word
BLOCK = 40  # finding one row of words
GLOBAL_ENTRY = 90  # setting one bit of a global bitmap
RENUMBER_ENTRY = 200  # numbering one basket within an item's cover
PROJECTED_OCCURRENCE = 35  # looking one occurrence of a pair up, and setting its bit
STATEMENT = 10e6
LATER_LEVELS = 2.5  # all remaining counting, as a multiple of the present level's

ARRAY_BITS = 20  # a larger array misses the cache as often as a hash table
BYTES_PER_GROUP = 100
GROUPS_PER_BATCH = 1_500_000
WORD_CHOICES = (1, 2, 4, 8, 16, 32)


@dataclass(frozen=True)
class Band:
    """Frequent items with neighbouring ids, the highest of them `stop` - 1."""

    stop: int
    items: int
    count: int
    partners: int


@dataclass(frozen=True)
class Batch:
    """The pairs whose rarer item has an id in a range."""

    start: int
    stop: int
    dense: bool

    @property
    def slots(self) -> int:
        return _pairs(self.stop) - _pairs(self.start)


@dataclass(frozen=True)
class PairPlan:
    """Baskets of `long_from` items or more are counted on bitmaps (0: all, None: none), the others from lists."""

    long_from: int | None
    long_baskets: int
    long_entries: int
    batches: list[Batch]
    cost: float

    @property
    def method(self) -> str:
        return "lists" if self.long_from is None else "split" if self.long_from else "bitmaps"

    @property
    def layout(self) -> Layout:
        return global_layout(self.long_baskets, self.long_entries)


@dataclass(frozen=True)
class Workload:
    """The candidates of one level that need counting. Their roots are their rarest items."""

    candidates: int
    parents: int
    candidate_baskets: int  # the count of each candidate's root, summed
    root_lines: int
    root_partners: int


def _pairs(items: int) -> int:
    return items * (items - 1) // 2


def global_layout(baskets: int, entries: int) -> Layout:
    words = math.ceil(baskets / WORD_BITS)
    blocks = math.ceil(words / 16)
    return Layout.of(projected=False, words=math.ceil(words / blocks), baskets=baskets, entries=entries)


def _row_cost(layout: Layout, bits: float) -> float:
    """Of combining one bitmap of that many bits."""
    blocks = max(layout.parts, bits / (layout.words * WORD_BITS) + layout.parts / 2)
    return blocks * (BLOCK + layout.words * WORD)


def plan_pairs(baskets: Baskets, bands: list[Band], min_count: int, memory: int, forced: str | None) -> PairPlan:
    """The cheapest of: all pairs from lists, all on bitmaps, or on bitmaps in the baskets above some length."""
    groups = min(max(GROUPS_PER_BATCH, baskets.entries // 6), memory // BYTES_PER_GROUP // 4)
    all_occurrences = sum(_pairs(length) * count for length, count in baskets.lengths.items())
    entries = baskets.entries

    def plan(long_from: int | None, long_baskets: int, long_entries: int, long_occurrences: int) -> PairPlan:
        short_share = 1 - long_occurrences / max(all_occurrences, 1)
        in_reach = sum(b.items for b in bands if b.count / b.items * long_entries / entries >= min_count * 0.7)
        candidates = _pairs(sum(band.items for band in bands) if long_from == 0 else in_reach)
        batches, cost = _batches(bands, short_share, entries - long_entries, groups, candidates > groups)
        if long_baskets:
            layout = global_layout(long_baskets, long_entries)
            candidates += sum(band.items for band in bands) * 10
            cost += candidates * (PAIR_CANDIDATE + _row_cost(layout, long_baskets))
            cost += long_entries * GLOBAL_ENTRY + (3 + len(batches)) * STATEMENT
        return PairPlan(long_from, long_baskets, long_entries, batches, cost)

    plans = [plan(None, 0, 0, 0), plan(0, baskets.count, entries, all_occurrences)]
    long_baskets = long_entries = long_occurrences = tried = 0
    lengths = list(baskets.lengths.items())
    for (length, count), (shorter, _) in pairwise(lengths):
        long_baskets += count
        long_entries += length * count
        long_occurrences += _pairs(length) * count
        if long_baskets >= tried * 1.5 or length > 2 * shorter:
            tried = long_baskets
            plans.append(plan(length, long_baskets, long_entries, long_occurrences))
    return min([plan for plan in plans if plan.method == forced] or plans, key=lambda plan: plan.cost)


def _batches(
    bands: list[Band], share: float, entries: int, groups: int, many_candidates: bool
) -> tuple[list[Batch], float]:
    """Ranges of items whose pairs fit in memory; dense ones are counted in an array."""
    batches, cost, position, start = [], 0.0, 0, 0
    while position < len(bands):
        # The longest run of bands that fits an array, and the longest that fits a hash table.
        occurrences, dense, sparse = 0.0, None, None
        for end, band in enumerate(bands[position:], position):
            occurrences += band.partners * share
            slots = _pairs(band.stop) - _pairs(start)
            if sparse and (slots if many_candidates else min(slots, occurrences)) > groups:
                break
            sparse = end, occurrences * HASH_OCCURRENCE
            in_array = occurrences * ARRAY_OCCURRENCE + slots * ARRAY_SLOT
            saving = sparse[1] - in_array - (0 if band is bands[-1] else entries * UNNEST_ENTRY + STATEMENT)
            if slots < 2**ARRAY_BITS - 2 and saving > 0 and (dense is None or saving > dense[2]):
                dense = end, in_array, saving
        assert sparse is not None
        end, batch_cost = (dense or sparse)[:2]
        batches.append(Batch(start, bands[end].stop, dense is not None))
        cost += batch_cost + entries * UNNEST_ENTRY + STATEMENT
        position, start = end + 1, bands[end].stop
    return batches, cost


def counting_cost(layout: Layout, work: Workload, size: int) -> float:
    bits = work.candidate_baskets / max(work.candidates, 1) if layout.projected else layout.baskets
    joins = work.candidates + work.parents * (size - 1 - layout.projected) * 0.6
    return joins * _row_cost(layout, bits)


def choose_layout(
    baskets: Baskets, work: Workload, size: int, ahead: float, built: Layout | None, forced: str | None
) -> Layout:
    """The cheapest bitmaps for `ahead` times this level's counting. Those that are built already cost nothing."""
    layouts = [global_layout(baskets.count, baskets.entries)]
    layouts += [
        Layout.of(projected=True, words=words, baskets=baskets.count, entries=baskets.entries) for words in WORD_CHOICES
    ]
    if built is not None:
        layouts = [built] if built.projected else layouts

    def cost(layout: Layout) -> float:
        if layout == built:
            building = 0.0
        elif layout.projected:
            building = work.root_lines * RENUMBER_ENTRY + work.root_partners * PROJECTED_OCCURRENCE
        else:
            building = baskets.entries * GLOBAL_ENTRY * 0.7
        return building + ahead * counting_cost(layout, work, size)

    return min((layout for layout in layouts if forced in (None, layout.kind)), key=cost)
