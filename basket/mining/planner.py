"""Chooses the layout on which itemsets of three or more are counted, from statistics and the engine's costs."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from basket.db.dialect import WORD_BITS, Costs
from basket.mining.baskets import Baskets
from basket.mining.bitmaps import Layout

LATER_LEVELS = 3  # all remaining counting, as a multiple of the present level's
LATER_ON_MASKS = 0.5  # the share of that for which masks must win: should later levels grow, bitmaps can follow
LONGEST_TAIL = 4 * WORD_BITS  # one root with more partners outside the head would widen the masks of all
WIDER_MASK = 0.3  # what each further word adds to a test


@dataclass(frozen=True)
class Workload:
    """The candidates of one level that need counting. Their roots are their rarest items."""

    candidates: int
    parents: int
    candidate_baskets: int  # the count of each candidate's root, summed
    root_lines: int
    root_partners: int
    root_pairs: float  # the counts of the roots' frequent pairs, summed
    tail_partners: int  # as root_partners, of the roots with a partner outside the head
    longest_tail: int
    # Estimates: the masks of all roots, how many the parents must test, and how many their candidates.
    masks: float
    parent_masks: float
    candidate_masks: float

    def scaled_to(self, candidates: int) -> Workload:
        """As much counting for each candidate, on the same roots."""
        share = candidates / self.candidates
        return replace(
            self,
            candidates=candidates,
            parents=math.ceil(self.parents * share),
            candidate_baskets=math.ceil(self.candidate_baskets * share),
            parent_masks=self.parent_masks * share,
            candidate_masks=self.candidate_masks * share,
        )


def global_layout(costs: Costs, baskets: int, entries: int, most_words: int | None = None) -> Layout:
    words = max(1, math.ceil(baskets / WORD_BITS))
    blocks = math.ceil(words / (most_words or costs.usual_words))
    return Layout.of("global", words=math.ceil(words / blocks), baskets=baskets, entries=entries)


def per_row(parts: tuple[float, float], layout: Layout) -> float:
    return parts[0] + parts[1] * layout.words


def rows_of_bitmap(layout: Layout, bits: float) -> float:
    """For that many bits. Each part of the baskets ends in a row that is partly filled."""
    return max(layout.parts, bits / (layout.words * WORD_BITS) + layout.parts / 2)


def counting_cost(costs: Costs, layout: Layout, work: Workload, size: int) -> float:
    if layout.kind == "masks":
        assert costs.masks is not None
        tests = work.parent_masks * costs.masks.parent_test + work.candidate_masks * costs.masks.candidate_test
        return tests * (1 + WIDER_MASK * (work.longest_tail // WORD_BITS)) + work.candidates * costs.pair_candidate
    in_root = work.candidate_baskets / max(work.candidates, 1)
    rows = rows_of_bitmap(layout, in_root if layout.projected else layout.baskets)
    if not layout.projected:
        rows *= 1 - math.exp(-in_root / rows)  # rows without a bit are not stored
    parent_joins = work.parents * (size - 1 - layout.projected)
    return rows * (
        work.candidates * per_row(costs.candidate_row, layout) + parent_joins * per_row(costs.parent_row, layout)
    )


def is_light(costs: Costs, layout: Layout, work: Workload, size: int) -> bool:
    """Whether planning a join for each item would take longer than counting."""
    return counting_cost(costs, layout, work, size) < (size - 2) * per_row(costs.planned_join, layout)


def is_settled(costs: Costs, built: Layout, work: Workload, size: int) -> bool:
    """Whether so little is left to count that no other layout could repay reading the baskets again."""
    return LATER_LEVELS * counting_cost(costs, built, work, size) < _reading_cost(costs, built)


def choose_layout(
    costs: Costs, baskets: Baskets, work: Workload, size: int, ahead: float, built: Layout | None, forced: str | None
) -> Layout:
    """The cheapest layout for `ahead` times this level's counting. One that is built already costs nothing."""
    sizes = {"baskets": baskets.count, "entries": baskets.entries}
    layouts = [built] if built and built.kind != "masks" else []
    for words in costs.word_choices:
        layouts.append(global_layout(costs, baskets.count, baskets.entries, words))
        layouts.append(Layout.of("projected", words=words, **sizes))

    def cost(layout: Layout, ahead: float = ahead) -> float:
        building = 0 if layout == built else _building_cost(costs, layout, work)
        return building + ahead * (
            counting_cost(costs, layout, work, size) + size * per_row(costs.planned_join, layout)
        )

    bitmaps = min([layout for layout in layouts if layout.kind == forced] or layouts, key=cost)
    if not costs.masks or not (forced == "masks" if forced else work.longest_tail <= LONGEST_TAIL):
        return bitmaps
    masks = Layout.of("masks", words=1, **sizes)
    return masks if forced else min(bitmaps, masks, key=lambda layout: cost(layout, max(1, ahead * LATER_ON_MASKS)))


def _reading_cost(costs: Costs, layout: Layout) -> float:
    return layout.entries * costs.unnest_entry + (4 + layout.parts) * costs.statement


def _building_cost(costs: Costs, layout: Layout, work: Workload) -> float:
    reading = _reading_cost(costs, layout)
    if layout.kind == "masks":
        assert costs.masks is not None
        tails = work.tail_partners * costs.projected_occurrence
        return reading + work.root_lines * costs.masks.entry + work.masks * costs.masks.row + tails
    if layout.projected:
        looking_up = work.root_lines * costs.renumber_entry + work.root_partners * costs.projected_occurrence
        return reading + looking_up + work.root_pairs * per_row(costs.projected_bit, layout)
    return reading + work.root_lines * per_row(costs.global_bit, layout)
