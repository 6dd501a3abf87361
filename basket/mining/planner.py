"""Chooses how to count, from statistics of the data and the costs of the engine."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise

from basket.db.dialect import ARRAY_BITS, WORD_BITS, Costs
from basket.mining.baskets import Baskets
from basket.mining.bitmaps import Layout

LATER_LEVELS = 3  # all remaining counting, as a multiple of the present level's
BYTES_PER_GROUP = 100
GROUPS_PER_BATCH = 1_500_000
ENTRIES_PER_GROUP = 6  # on large data, batches grow rather than multiply: each reads all baskets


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


@dataclass(frozen=True)
class Workload:
    """The candidates of one level that need counting. Their roots are their rarest items."""

    candidates: int
    parents: int
    candidate_baskets: int  # the count of each candidate's root, summed
    root_lines: int
    root_partners: int
    root_pairs: int  # the counts of the roots' frequent pairs, summed


def _pairs(items: int) -> int:
    return items * (items - 1) // 2


def global_layout(costs: Costs, baskets: int, entries: int, most_words: int | None = None) -> Layout:
    words = max(1, math.ceil(baskets / WORD_BITS))
    blocks = math.ceil(words / (most_words or costs.usual_words))
    return Layout.of(projected=False, words=math.ceil(words / blocks), baskets=baskets, entries=entries)


def _cost(parts: tuple[float, float], layout: Layout) -> float:
    return parts[0] + parts[1] * layout.words


def _rows(layout: Layout, bits: float) -> float:
    """Of one bitmap of that many bits. Each part of the baskets ends in a row that is partly filled."""
    return max(layout.parts, bits / (layout.words * WORD_BITS) + layout.parts / 2)


def plan_pairs(
    costs: Costs, baskets: Baskets, bands: list[Band], min_count: int, memory: int | None, forced: str | None
) -> PairPlan:
    """The cheapest of: all pairs from lists, all on bitmaps, or on bitmaps in the baskets above some length."""
    groups = math.inf
    if memory is not None:
        groups = min(max(GROUPS_PER_BATCH, baskets.entries // ENTRIES_PER_GROUP), memory // BYTES_PER_GROUP // 4)
    all_occurrences = sum(_pairs(length) * count for length, count in baskets.lengths.items())
    entries = baskets.entries

    def plan(long_from: int | None, long_baskets: int, long_entries: int, long_occurrences: int) -> PairPlan:
        short_share = 1 - long_occurrences / max(all_occurrences, 1)
        in_reach = sum(b.items for b in bands if b.count / b.items * long_entries / entries >= min_count * 0.7)
        candidates = _pairs(sum(band.items for band in bands) if long_from == 0 else in_reach)
        batches, cost = _batches(costs, bands, short_share, entries - long_entries, groups, candidates > groups)
        if long_baskets:
            layout = global_layout(costs, long_baskets, long_entries)
            candidates += sum(band.items for band in bands) * 10
            cost += candidates * (
                costs.pair_candidate + _rows(layout, long_baskets) * _cost(costs.candidate_row, layout)
            )
            cost += long_entries * _cost(costs.global_bit, layout) + (3 + len(batches)) * costs.statement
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
    costs: Costs, bands: list[Band], share: float, entries: int, groups: float, many_candidates: bool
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
            sparse = end, occurrences * costs.hash_occurrence
            if costs.array_occurrence is None:
                continue
            in_array = occurrences * costs.array_occurrence + slots * costs.array_slot
            saving = sparse[1] - in_array - (0 if band is bands[-1] else entries * costs.unnest_entry + costs.statement)
            if slots < 2**ARRAY_BITS - 2 and saving > 0 and (dense is None or saving > dense[2]):
                dense = end, in_array, saving
        assert sparse is not None
        end, batch_cost = (dense or sparse)[:2]
        batches.append(Batch(start, bands[end].stop, dense is not None))
        cost += batch_cost + entries * costs.unnest_entry + costs.statement
        position, start = end + 1, bands[end].stop
    return batches, cost


def counting_cost(costs: Costs, layout: Layout, work: Workload, size: int) -> float:
    in_root = work.candidate_baskets / max(work.candidates, 1)
    rows = _rows(layout, in_root if layout.projected else layout.baskets)
    if not layout.projected:
        rows *= 1 - math.exp(-in_root / rows)  # rows without a bit are not stored
    parent_joins = work.parents * (size - 1 - layout.projected)
    return rows * (
        work.candidates * _cost(costs.candidate_row, layout) + parent_joins * _cost(costs.parent_row, layout)
    )


def is_light(costs: Costs, layout: Layout, work: Workload, size: int) -> bool:
    """Whether planning a join for each item would take longer than counting."""
    return counting_cost(costs, layout, work, size) < (size - 2) * _cost(costs.planned_join, layout)


def choose_layout(
    costs: Costs, baskets: Baskets, work: Workload, size: int, ahead: float, built: Layout | None, forced: str | None
) -> Layout:
    """The cheapest bitmaps for `ahead` times this level's counting. Those that are built already cost nothing."""
    layouts = [] if built is None else [built]
    for words in costs.word_choices:
        layouts.append(global_layout(costs, baskets.count, baskets.entries, words))
        layouts.append(Layout.of(projected=True, words=words, baskets=baskets.count, entries=baskets.entries))

    def cost(layout: Layout) -> float:
        if layout == built:
            building = 0.0
        elif layout.projected:
            building = work.root_lines * costs.renumber_entry + work.root_partners * costs.projected_occurrence
            building += work.root_pairs * _cost(costs.projected_bit, layout) + layout.parts * costs.statement
        else:
            building = work.root_lines * _cost(costs.global_bit, layout) + layout.parts * costs.statement
        building += 0 if layout == built else baskets.entries * costs.unnest_entry + 4 * costs.statement
        return building + ahead * (counting_cost(costs, layout, work, size) + size * _cost(costs.planned_join, layout))

    return min((layout for layout in layouts if forced in (None, layout.kind)), key=cost)
