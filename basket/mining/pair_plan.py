"""Chooses how to count pairs, from statistics of the data and the costs of the engine."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

from basket.db.dialect import ARRAY_BITS, LARGE_ARRAY_BITS, Costs
from basket.mining.baskets import Baskets
from basket.mining.planner import global_layout, per_row, rows_of_bitmap

BYTES_PER_GROUP = 100
SLOTS_PER_GROUP = 3  # so many slots of an array take the memory of one group in a hash table
HASHED_RECOUNT = 4  # times the cost of counting a pair in a hash table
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
class Sharing:
    """Among a root's slots, a partner has the one numbered min(id, offset + id // width)."""

    offset: int
    bits: int

    @cached_property
    def width(self) -> int:
        return 1 << self.bits

    @cached_property
    def own(self) -> int:
        """The partners with ids below this have a slot each."""
        return self.offset + (self.offset - 1) // (self.width - 1)

    def first_slot(self, root: int) -> int:
        """Leaves each root room for the slots of all commoner items."""
        return root * (root + 2 * self.width * (self.offset + 1)) // (2 * self.width)


SHARINGS = [Sharing(offset, bits) for offset, bits in ((256, 3), (128, 4), (256, 5), (256, 7))]


@dataclass(frozen=True)
class Batch:
    """The pairs whose rarer item, their root, has an id in a range. Dense ones are counted in an array."""

    start: int
    stop: int
    dense: bool
    sharing: Sharing | None = None

    @property
    def first_slot(self) -> int:
        return self._slots_before(self.start)

    @property
    def slots(self) -> int:
        return self._slots_before(self.stop) - self.first_slot

    def _slots_before(self, root: int) -> int:
        return self.sharing.first_slot(root) if self.sharing else _pairs(root)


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
        if any(batch.sharing for batch in self.batches):
            return "shared"
        return "lists" if self.long_from is None else "split" if self.long_from else "bitmaps"


def _pairs(items: int) -> int:
    return items * (items - 1) // 2


def plan_pairs(
    costs: Costs, baskets: Baskets, bands: list[Band], min_count: int, memory: int | None, forced: str | None
) -> PairPlan:
    """The cheapest of: all pairs from lists, all on bitmaps, or on bitmaps in the baskets above some length."""
    groups = math.inf
    if memory is not None:
        groups = min(max(GROUPS_PER_BATCH, baskets.entries // ENTRIES_PER_GROUP), memory // BYTES_PER_GROUP // 4)
    all_occurrences = sum(_pairs(length) * count for length, count in baskets.lengths.items())
    entries, items = baskets.entries, sum(band.items for band in bands)
    # Sharing saves nothing where a small array holds all pairs.
    may_share = forced == "shared" or (forced is None and _pairs(bands[-1].stop) >= 2**ARRAY_BITS)

    def on_bitmaps(long: int, long_entries: int, candidates: int) -> float:
        layout = global_layout(costs, long, long_entries)
        intersecting = rows_of_bitmap(layout, long) * per_row(costs.candidate_row, layout)
        building = long_entries * per_row(costs.global_bit, layout) + 3 * costs.statement
        return building + (candidates + items * 10) * (costs.pair_candidate + intersecting)

    plans: list[PairPlan] = []
    for long_from, long, long_entries, long_occurrences in _splits(baskets):
        share, short_entries = 1 - long_occurrences / max(all_occurrences, 1), entries - long_entries
        in_reach = sum(b.items for b in bands if b.count / b.items * long_entries / entries >= min_count * 0.7)
        candidates = _pairs(items if long_from == 0 else in_reach)
        of_long = on_bitmaps(long, long_entries, candidates) if long else 0
        if not forced and any(plan.cost < of_long for plan in plans):
            continue
        ways = [_batches(costs, bands, share, short_entries, groups, candidates > groups)]
        if may_share and long_from != 0 and long < min_count and candidates <= groups:
            least = min_count - long
            ways += (_shared_batches(costs, bands, share, short_entries, groups, way, least) for way in SHARINGS)
        for batches, cost in ways:
            if batches:
                cost += of_long + bool(long) * len(batches) * costs.statement
                plans.append(PairPlan(long_from, long, long_entries, batches, cost))
    return min([plan for plan in plans if plan.method == forced] or plans, key=lambda plan: plan.cost)


def _splits(baskets: Baskets) -> Iterator[tuple[int | None, int, int, int]]:
    """Lengths from which to call a basket long, each with the number of such baskets, their entries and pairs."""
    yield None, 0, 0, 0
    long = entries = occurrences = tried = 0
    for (length, count), (shorter, _) in pairwise([*baskets.lengths.items(), (-1, 0)]):
        long, entries, occurrences = long + count, entries + length * count, occurrences + _pairs(length) * count
        if shorter < 0:
            yield 0, long, entries, occurrences
        elif long >= tried * 1.5 or length > 2 * shorter:
            tried = long
            yield length, long, entries, occurrences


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


def _shared_batches(
    costs: Costs, bands: list[Band], share: float, entries: int, groups: float, sharing: Sharing, least: int
) -> tuple[list[Batch], float]:
    """Ranges of items whose slots fit in an array, if any do. A root is counted again if a shared slot is full."""
    if costs.array_occurrence is None:
        return [], 0
    most_slots = min(2**LARGE_ARRAY_BITS - 2, groups * SLOTS_PER_GROUP)
    first_shared = next((band for band in bands if band.stop > sharing.own), bands[-1])
    fullest = sharing.width * first_shared.count / first_shared.items
    stops, cost, first_slot = [0], 0.0, 0
    for band, commoner in zip(bands, accumulate(band.count for band in bands), strict=True):
        if sharing.first_slot(band.stop) - first_slot > most_slots:
            first_slot = sharing.first_slot(stops[-1])
            stops.append(band.stop)
        occurrences = band.partners * share
        # How full a root's fullest shared slot would be if items were bought independently. They are not, so some fill.
        load = occurrences / band.items * fullest / commoner / least
        again = min(1, 0.05 + 1.4 * load) if band.stop > sharing.own else 0
        # The pairs of a full slot are joined and grouped in hash tables, and near a load of 1 all slots are full.
        recount = again * costs.projected_occurrence + again**3 * HASHED_RECOUNT * costs.hash_occurrence
        cost += occurrences * (costs.array_occurrence + recount)
        stops[-1] = band.stop
    batches = [Batch(start, stop, True, sharing) for start, stop in pairwise([0, *stops]) if stop > start]
    if any(batch.slots > most_slots for batch in batches):
        return [], 0
    cost += sharing.first_slot(stops[-1]) * costs.array_slot
    return batches, cost + len(batches) * 2 * (entries * costs.unnest_entry + costs.statement)
