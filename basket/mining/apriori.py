"""The level-wise search."""

from __future__ import annotations

import logging
import math
from dataclasses import dataclass, field, replace

from basket.db.database import Database
from basket.db.dialect import Costs
from basket.db.templates import render
from basket.db.work_tables import WorkTable
from basket.errors import SearchTooLargeError
from basket.mining import limits, planner
from basket.mining.baskets import Baskets, item_counts
from basket.mining.bitmaps import Bitmaps, build_bitmaps
from basket.mining.focus import NamedItems
from basket.mining.itemsets import (
    Itemsets,
    KnownCounts,
    Level,
    frequent_in_groups,
    narrowed,
    raise_group_min_counts,
    raise_min_count,
)
from basket.mining.masks import Masks, build_masks
from basket.mining.pairs import choose_pair_plan, count_pairs
from basket.mining.settings import SearchSettings

progress = logging.getLogger("basket.progress")

JOINS_PER_BATCH = 2_500_000
MANY_TRIPLES = 500_000  # from here on, they are counted before they are pruned
# The rest of a search is estimated from a sample before a level with many candidates (as a share of --max-itemsets)
# or a high estimated cost (in nanoseconds).
PROBE_SHARE = 0.125
PROBE_COST = 5e9
PROBE_ERROR = 1.25
PROBED_CANDIDATES = 20_000


@dataclass
class Search:
    """A search under way. It stays inside this folder; other stages get `found`."""

    database: Database
    found: Itemsets  # so far
    settings: SearchSettings
    named: NamedItems = field(default_factory=NamedItems)
    known: KnownCounts | None = None
    thinned_to: int = 0  # if above 0, the caller raises the min count to keep about this many itemsets
    pairs: WorkTable | None = None  # all that reached `pairs_from`, the min count before it was raised
    pairs_from: int = 0
    _built: Bitmaps | Masks | None = None
    _measured: planner.Workload | None = None
    _next_id: int = 0
    _foreseen: float = 0

    @property
    def baskets(self) -> Baskets:
        return self.found.baskets

    @property
    def min_count(self) -> int:
        return self.found.min_count

    @property
    def levels(self) -> tuple[Level, ...]:
        return self.found.levels

    @property
    def _costs(self) -> Costs:
        return self.database.dialect.costs

    def find_pairs(self, min_count: int | None = None) -> None:
        """Levels 1 and 2, from the start."""
        database, baskets, min_count = self.database, self.baskets, min_count or self.min_count
        values = {"baskets": baskets, "min_count": min_count, "named": self.named, "known": self.known}
        items = database.materialize(render("mining/search/level_1", **values))
        groups = baskets.per_group.groups if baskets.per_group else None
        cut_short = items.rows >= 2 and self.settings.max_length == 1
        self.found = Itemsets(baskets, min_count, (Level(items, 1, None, "lists"),), groups, cut_short)
        self.pairs, self.pairs_from = None, min_count
        if items.rows > self.settings.max_itemsets:
            raise self._too_large(items.rows)
        if items.rows < 2 or cut_short:
            return
        progress.info("Size 2: pairs of %s items", f"{items.rows:,}")
        with database.scope() as scope:
            pairs, method = self._count_pairs(items)
            self.pairs = scope.keep(pairs)
        first_id = baskets.codes.item_ids
        self._next_id = first_id + pairs.rows
        level = database.materialize(render("mining/search/level_2", items=items, pairs=pairs, first_id=first_id))
        self._add(Level(level, 2, None, method))

    def raise_min_count(self, min_count: int) -> None:
        """Go on at a higher count, as if the search had started at it."""
        self.found = raise_min_count(self.database, self.found, min_count)

    def thin_to(self, most: int) -> None:
        """Raise the min count until about so many itemsets of two items or more are left."""
        found = self.found
        if found.group_min_counts and found.longest > 1:
            min_counts = render("mining/search/group_min_counts:thinned", frequent=found, most=most)
            self.found = raise_group_min_counts(self.database, found, min_counts)
        elif found.count - self.levels[0].itemsets > most:
            self.raise_min_count(self.database.value(render("mining/search/thinned_count", frequent=found, most=most)))

    def find_next_level(self) -> bool:
        """Level 3, then 4, and so on. False when the search is over."""
        size, below = len(self.levels) + 1, self.levels[-1]
        if size < 3 or below.itemsets < size:
            return False
        if below.size == self.settings.max_length:
            self.found = replace(self.found, cut_short=self._make_candidates(size, any_one=True).rows > 0)
            return False
        joins = math.comb(below.itemsets, 2)
        if joins > (MANY_TRIPLES if size == 3 else JOINS_PER_BATCH):
            joins = self.database.value(render("mining/statistics:joins_ahead", level=below.table, size=below.size))
        if size == 3 and joins > MANY_TRIPLES and not self.known and (triples := self._count_triples(joins)):
            self._add(replace(self._find_level(size, 1, triples), candidates=joins))
        elif joins:
            self._add(self._find_level(size, math.ceil(joins / JOINS_PER_BATCH)))
        return joins > 0

    def finish(self) -> None:
        """Find all remaining levels, and free the bitmaps or masks."""
        while self.find_next_level():
            pass
        if self._built is not None:
            self._built.drop()
            self._built = None

    def _count_pairs(self, items: WorkTable) -> tuple[WorkTable, str]:
        database, baskets, min_count = self.database, self.baskets, self.min_count
        if self.known:
            values = {"baskets": baskets, "items": items, "min_count": min_count, "on_bitmaps": None}
            query = render("mining/pairs/frequent", candidates=self.known.of_size(2), **values)
            return database.materialize(query, numbered=True), "known"
        plan = choose_pair_plan(database, baskets, items, min_count, self.settings.pairs)
        for pairs in count_pairs(database, baskets, items, plan, min_count):
            if items.rows + pairs.rows > self.settings.max_itemsets:
                raise self._too_large(items.rows + pairs.rows)
        return pairs, plan.method

    def _add(self, level: Level) -> None:
        database, max_rhs = self.database, self.settings.max_rhs
        if self.named.lhs and level.size > max_rhs:
            values = {"named": self.named, "level": level.table, "size": level.size, "max_rhs": max_rhs}
            level = narrowed(database, level, render("mining/focus:itemsets", **values))
        if self.found.group_min_counts:
            level = frequent_in_groups(database, self.found, level)
        self.found = replace(self.found, levels=(*self.levels, level))

    def _count_triples(self, joins: int) -> WorkTable | None:
        """The frequent triples; None if another layout than projected bitmaps suits the data better."""
        progress.info("Size 3: %s candidates", f"{joins:,}")
        workload = self._workload(3, None)
        layout = self._choose_layout(workload, 3, batches=1)
        if not layout.projected:
            return None
        bitmaps = self._laid_out(layout, 3)
        assert isinstance(bitmaps, Bitmaps)
        if self._is_risky(joins, planner.counting_cost(self._costs, layout, workload, 3)):
            self._refuse_explosion(bitmaps, 3)
        batches = max(math.ceil(joins / JOINS_PER_BATCH), bitmaps.pieces(copies=2))
        values = {"layout": layout, "bitmaps": bitmaps.table, "batches": batches, "min_count": self.min_count}
        return self.database.materialize_parts(
            render("mining/counting/triples", batch=batch, **values) for batch in range(batches)
        )

    def _make_candidates(
        self, size: int, batch: int = 0, batches: int = 1, *, any_one: bool = False, triples: WorkTable | None = None
    ) -> WorkTable:
        values = {"batch": batch, "batches": batches, "any_one": any_one, "triples": triples}
        query = render(
            "mining/search/candidates", frequent=self.found, size=size, item_ids=self.baskets.codes.item_ids, **values
        )
        return self.database.materialize(query, numbered=True)

    def _find_level(self, size: int, batches: int, triples: WorkTable | None = None) -> Level:
        database, table, made, counted_by = self.database, None, 0, "subsets"
        known = triples or (self.known and self.known.of_size(size))
        for batch in range(batches):
            candidates = self._make_candidates(size, batch, batches, triples=triples)
            made += candidates.rows
            progress.info("Size %d: %s candidates, %s itemsets so far", size, f"{made:,}", f"{self.found.count:,}")
            counts: WorkTable | None
            if known:
                query = render("mining/search/known_counts", size=size, candidates=candidates, known=known)
                counts, counted_by = database.materialize(query), "projected" if triples else "known"
            elif counts := self._count(candidates, size, batch, batches):
                assert self._built is not None
                counted_by = self._built.layout.kind
            values = {"candidates": candidates, "counts": counts, "all_counted": bool(known), "first_id": self._next_id}
            table = database.append(table, render("mining/search/level", frequent=self.found, size=size, **values))
            self._next_id += candidates.rows
            database.drop(candidates, *filter(None, [counts]))
            if self.found.count + table.rows > self.settings.max_itemsets:
                raise self._too_large(self.found.count + table.rows)
        assert table is not None
        return Level(table, size, made, counted_by)

    def _count(self, candidates: WorkTable, size: int, batch: int, batches: int) -> WorkTable | None:
        """None if subsets decide the count of every candidate."""
        if not candidates.rows:
            return None
        workload, layout = self._plan(candidates, size, batches)
        cost = planner.counting_cost(self._costs, layout, workload, size)
        if batch == 0 and self._is_risky(candidates.rows * batches, cost * batches):
            self._refuse_explosion(self._laid_out(layout, size), size)
        if not workload.candidates:
            return None
        light = planner.is_light(self._costs, layout, workload, size)
        return self._laid_out(layout, size, candidates if batches == 1 else None).count(
            candidates, size, parent=f"s{size}", wanted="needs_count", light=light, at_least=self.min_count
        )

    def _plan(self, candidates: WorkTable, size: int, batches: int) -> tuple[planner.Workload, planner.Layout]:
        """Statistics are taken anew only where they could lead to another layout."""
        if self._built and self._measured and self._measured.candidates and batches == 1:
            guess, layout = self._measured.scaled_to(candidates.rows), self._built.layout
            if planner.is_settled(self._costs, layout, guess, size):
                return guess, layout
        self._measured = self._workload(size, candidates)
        return self._measured, self._choose_layout(self._measured, size, batches)

    def _workload(self, size: int, candidates: WorkTable | None) -> planner.Workload:
        """Without `candidates`, that of all triples before pruning."""
        query = render("mining/search/workload", frequent=self.found, size=size, candidates=candidates)
        return planner.Workload(**self.database.row(query))

    def _choose_layout(self, workload: planner.Workload, size: int, batches: int) -> planner.Layout:
        built = self._built.layout if self._built else None
        ahead = batches * (1 if size == self.settings.max_length else planner.LATER_LEVELS)
        return planner.choose_layout(self._costs, self.baskets, workload, size, ahead, built, self.settings.bitmaps)

    def _laid_out(self, layout: planner.Layout, size: int, candidates: WorkTable | None = None) -> Bitmaps | Masks:
        """The baskets, for these candidates and their supersets; without any, for all that the level below leads to."""
        if self._built is None or self._built.layout != layout:
            if self._built is not None:
                self._built.drop()
            itemsets, width = (candidates, size) if candidates else (self.found.table(size - 1), size - 1)
            build = build_masks if layout.kind == "masks" else build_bitmaps
            self._built = build(self.database, layout, self.baskets.table, itemsets, width, shortest=size)
        return self._built

    def _is_risky(self, candidates: int, cost: float) -> bool:
        if self.found.count - self.levels[0].itemsets <= self.thinned_to or self.named.lhs:
            return False  # the sample would count itemsets that are never kept
        expected = self.found.count < self._foreseen * PROBE_ERROR
        return not expected and (candidates > self.settings.max_itemsets * PROBE_SHARE or cost > PROBE_COST)

    def _refuse_explosion(self, bitmaps: Bitmaps | Masks, size: int) -> None:
        allowed = self.settings.max_itemsets * PROBE_ERROR - self.found.count
        rest = self._estimate_rest(bitmaps, size, allowed)
        self._foreseen = self.found.count + rest
        if rest > allowed:
            raise self._too_large(self._foreseen)

    def _estimate_rest(self, bitmaps: Bitmaps | Masks, size: int, enough: float) -> float:
        """About how many itemsets of `size` and more there are, from a weighted sample of the search tree."""
        database, total, probe, below = self.database, 0.0, None, self.found.table(size - 1)
        with database.scope():
            while total <= enough and size <= (self.settings.max_length or size):
                values = {"level": below, "probe": probe, "size": size, "budget": PROBED_CANDIDATES}
                candidates = database.materialize(render("mining/search/probe_candidates", **values), numbered=True)
                if not candidates.rows:
                    break
                counts = bitmaps.count(candidates, size, parent="parent")
                probe = database.materialize(
                    render("mining/search/probe", frequent=self.found, probe_candidates=candidates, counts=counts)
                )
                total += database.value(render("mining/statistics:probe_weight", probe=probe))
                size += 1
        return total

    def _too_large(self, expected: float) -> SearchTooLargeError:
        limit, size, max_length = self.settings.max_itemsets, len(self.levels), self.settings.max_length
        allowed = limit - sum(level.itemsets for level in self.levels[:-1])
        if size > 1:
            min_count = (
                limits.safe_count(self.database, self.found.table(size), size, max_length, allowed)
                or self.min_count + 1
            )
        else:
            min_count = item_counts(self.database, self.baskets, limits.most_items(max_length, allowed) + 1).at_rank + 1
        return limits.too_large(expected, limit, self.min_count, min_count, size if self.found.count <= limit else None)
