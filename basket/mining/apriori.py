"""The level-wise search. Level k is the work table `level_k`."""

from __future__ import annotations

import logging
import math
from dataclasses import dataclass, field, replace

from basket.db.database import Database
from basket.db.dialect import Costs
from basket.db.templates import render, work
from basket.errors import SearchTooLargeError
from basket.mining import limits, planner
from basket.mining.baskets import Baskets, item_counts
from basket.mining.covers import Covers, build_covers
from basket.mining.pairs import choose_pair_plan, count_pairs
from basket.mining.settings import MineSettings

progress = logging.getLogger("basket.progress")

JOINS_PER_BATCH = 2_500_000
MANY_TRIPLES = 500_000  # from here on, they are counted before they are pruned
# A level is first probed by sample if it has this share of the limit in candidates, or costs this much.
PROBE_SHARE = 0.125
PROBE_COST = 5e9
PROBE_ERROR = 1.25


@dataclass(frozen=True)
class Level:
    size: int
    candidates: int | None  # items and pairs are counted without a list of candidates
    itemsets: int
    counted_by: str


@dataclass
class Search:
    database: Database
    baskets: Baskets
    settings: MineSettings
    min_count: int
    known: int = 0  # if above 0, all counts stand in the work tables `known_1` to `known_<this>`, and none is counted
    thinned_to: int = 0  # if above 0, the caller raises the min count to keep about this many itemsets
    levels: list[Level] = field(default_factory=list)
    cut_short: bool = False  # by --max-length
    _covers: Covers | None = None
    _next_id: int = 0
    _foreseen: float = 0

    @property
    def itemsets(self) -> int:
        return sum(level.itemsets for level in self.levels)

    @property
    def longest(self) -> int:
        """The last level that has itemsets, or 1."""
        return max([level.size for level in self.levels if level.itemsets], default=1)

    @property
    def _costs(self) -> Costs:
        return self.database.dialect.costs

    def find_pairs(self) -> None:
        """Levels 1 and 2, from the start."""
        database = self.database
        values = {"baskets": self.baskets, "min_count": self.min_count}
        items = database.value(render("mining/level_1", settings=self.settings, known=self.known, **values))
        self.levels = [Level(1, None, items, "lists")]
        if items > self.settings.max_itemsets:
            raise self._too_large(items)
        self.cut_short = items >= 2 and self.settings.max_length == 1
        if items < 2 or self.cut_short or self.known == 1:
            return
        progress.info("Size 2: pairs of %s items", f"{items:,}")
        if self.known:
            method, found = "known", database.value(render("mining/pairs", first=True, counted="known", **values))
        else:
            plan = choose_pair_plan(database, self.baskets, items, self.min_count, self.settings.pairs)
            method = plan.method
            for found in count_pairs(database, self.baskets, plan, self.min_count):
                if items + found > self.settings.max_itemsets:
                    raise self._too_large(items + found)
        self._next_id = self.baskets.item_ids + found
        database.run(render("mining/level_2", first_id=self.baskets.item_ids))
        self._add(Level(2, None, found, method))

    def raise_min_count(self, min_count: int) -> None:
        """Go on at a higher count, as if the search had started at it."""
        self.min_count = min_count
        for position, level in enumerate(self.levels):
            left = self.database.value(render("mining/drop_rare", size=level.size, min_count=min_count))
            self.levels[position] = replace(level, itemsets=left)

    def find_next_level(self) -> bool:
        """Level 3, then 4, and so on. False when the search is over."""
        size = len(self.levels) + 1
        if size < 3 or self.levels[-1].itemsets < size:
            return False
        if size - 1 == self.settings.max_length:
            self.cut_short = self._make_candidates(size, any_one=True) > 0
            return False
        if self.known and size > self.known:
            return False
        joins = math.comb(self.levels[-1].itemsets, 2)
        if joins > (MANY_TRIPLES if size == 3 else JOINS_PER_BATCH):
            joins = self.database.value(render("mining/joins_ahead", size=size))
        if size == 3 and joins > MANY_TRIPLES and not self.known and self._count_triples(joins):
            self._find_level(size, 1, of_triples=True)
            self.levels[-1] = replace(self.levels[-1], candidates=joins)
        elif joins:
            self._find_level(size, math.ceil(joins / JOINS_PER_BATCH))
        return joins > 0

    def _add(self, level: Level) -> None:
        if self.settings.lhs and level.size > self.settings.max_rhs:
            drop = render("mining/drop_off_focus", size=level.size, max_rhs=self.settings.max_rhs)
            level = replace(level, itemsets=self.database.value(drop))
        self.levels.append(level)

    def _count_triples(self, joins: int) -> bool:
        """Fill the work table `triples`, unless global bitmaps suit the data better."""
        progress.info("Size 3: %s candidates", f"{joins:,}")
        workload = planner.Workload(**self.database.row(render("mining/workload", size=3, unpruned=True)))
        layout = self._choose_layout(workload, 3, batches=1)
        if not layout.projected:
            return False
        covers = self._covers_in(layout, 3, whole_level=True)
        if self._is_risky(joins, planner.counting_cost(self._costs, layout, workload, 3)):
            self._refuse_explosion(covers, 3)
        batches = max(math.ceil(joins / JOINS_PER_BATCH), covers.pieces(copies=2))
        for batch in range(batches):
            values = {"batch": batch, "batches": batches, "min_count": self.min_count}
            self.database.run(render("mining/triples", layout=layout, **values))
        return True

    def _make_candidates(
        self, size: int, batch: int = 0, batches: int = 1, *, any_one: bool = False, of_triples: bool = False
    ) -> int:
        values = {"batch": batch, "batches": batches, "any_one": any_one, "of_triples": of_triples}
        return self.database.value(render("mining/candidates", size=size, item_ids=self.baskets.item_ids, **values))

    def _find_level(self, size: int, batches: int, *, of_triples: bool = False) -> None:
        candidates = found = 0
        counted_by = "subsets"
        known = work("triples") if of_triples else work("known", size) if self.known else None
        for batch in range(batches):
            made = self._make_candidates(size, batch, batches, of_triples=of_triples)
            candidates += made
            progress.info("Size %d: %s candidates, %s itemsets so far", size, f"{candidates:,}", f"{self.itemsets:,}")
            if known is None:
                method = self._count(size, made, batch, batches)
            else:
                self.database.run(render("mining/known_counts", size=size, known=known))
                method = "projected" if of_triples else "known"
            counted_by = method or counted_by
            values = {"first": batch == 0, "first_id": self._next_id, "counted": bool(method), "known": known}
            found += self.database.value(render("mining/level", size=size, min_count=self.min_count, **values))
            self._next_id += made
            if self.itemsets + found > self.settings.max_itemsets:
                raise self._too_large(self.itemsets + found)
        self._add(Level(size, candidates, found, counted_by))

    def _count(self, size: int, made: int, batch: int, batches: int) -> str | None:
        """Fill the work table `counts` and say how; None if subsets decide the count of every candidate."""
        workload = planner.Workload(**self.database.row(render("mining/workload", size=size, unpruned=False)))
        layout = self._choose_layout(workload, size, batches)
        cost = planner.counting_cost(self._costs, layout, workload, size)
        if batch == 0 and self._is_risky(made * batches, cost * batches):
            self._refuse_explosion(self._covers_in(layout, size, whole_level=True), size)
        if not workload.candidates:
            return None
        covers = self._covers_in(layout, size, whole_level=batches > 1)
        light = planner.is_light(self._costs, layout, workload, size)
        covers.count(
            work("candidates"), size, parent=f"s{size}", wanted="needs_count", light=light, at_least=self.min_count
        )
        return layout.kind

    def _choose_layout(self, workload: planner.Workload, size: int, batches: int) -> planner.Layout:
        built = self._covers.layout if self._covers else None
        ahead = batches * (1 if size == self.settings.max_length else planner.LATER_LEVELS)
        return planner.choose_layout(self._costs, self.baskets, workload, size, ahead, built, self.settings.bitmaps)

    def _covers_in(self, layout: planner.Layout, size: int, *, whole_level: bool) -> Covers:
        """Bitmaps for these candidates and their supersets; or for all that the level below can lead to."""
        if self._covers is None or self._covers.layout != layout:
            made_of, width = (work("level", size - 1), size - 1) if whole_level else (work("candidates"), size)
            self._covers = build_covers(self.database, layout, self.baskets.table, made_of, width, shortest=size)
        return self._covers

    def _is_risky(self, candidates: int, cost: float) -> bool:
        if self.itemsets - self.levels[0].itemsets <= self.thinned_to or self.settings.lhs:
            return False  # the sample would count itemsets that are never kept
        expected = self.itemsets < self._foreseen * PROBE_ERROR
        return not expected and (candidates > self.settings.max_itemsets * PROBE_SHARE or cost > PROBE_COST)

    def _refuse_explosion(self, covers: Covers, size: int) -> None:
        room = self.settings.max_itemsets * PROBE_ERROR - self.itemsets
        rest = limits.estimate_rest(covers, size, self.min_count, self.settings.max_length, room)
        self._foreseen = self.itemsets + rest
        if rest > room:
            raise self._too_large(self._foreseen)

    def _too_large(self, expected: float) -> SearchTooLargeError:
        limit, size, max_length = self.settings.max_itemsets, len(self.levels), self.settings.max_length
        room = limit - sum(level.itemsets for level in self.levels[:-1])
        if size > 1:
            min_count = limits.safe_count(self.database, size, max_length, room) or self.min_count + 1
        else:
            min_count = item_counts(self.database, self.baskets, limits.most_items(max_length, room) + 1).at_rank + 1
        return limits.too_large(expected, limit, self.min_count, min_count, size if self.itemsets <= limit else None)
