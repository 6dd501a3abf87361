"""From baskets to itemsets and rules."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from basket.db.database import Database
from basket.db.templates import Query, render
from basket.db.work_tables import WorkTable
from basket.mining.apriori import KnownCounts, Search
from basket.mining.baskets import Baskets, near_twins
from basket.mining.rules import Rules, generate_rules
from basket.mining.settings import DEFAULT_CONFIDENCE, MineSettings
from basket.mining.thresholds import advice_without_rules, choose_confidence, find_itemsets, given_count
from basket.mining.top_k import find_top_rules
from basket.runs.findings import Findings
from basket.settings import exact

log = logging.getLogger("basket")

TWINS_STORED = 50
TWINS_SHOWN = 3


@dataclass(frozen=True)
class Mined:
    search: Search
    confidence: Fraction
    rules: Rules
    summary: dict[str, Any]

    def findings(self, name: str) -> Findings:
        search, rules = self.search, self.rules.relation
        tables: dict[str, Query] = {
            "stored_items": render("mining/stored:items", baskets=search.baskets),
            "stored_itemsets": render("mining/stored:itemsets", name=name, search=search),
        }
        if rules:
            tables["stored_rules"] = render("mining/stored:rules", name=name, search=search, rules=rules)
            if search.baskets.codes.ancestors:
                tables["stored_explanations"] = render("mining/rules/stored_explanations", search=search, rules=rules)
        return Findings(self.summary, tables)


def mine_baskets(
    database: Database,
    baskets: Baskets,
    settings: MineSettings,
    named: WorkTable | None,
    known: KnownCounts | None = None,
) -> Mined:
    """`named` comes from `name_items`."""
    # The templates give joins in their best order, which the optimiser cannot see in skewed data.
    with database.hinted("joins_as_written"):
        if settings.top_k is None:
            search = find_itemsets(database, baskets, settings, named, given_count(baskets, settings), known=known)
            confidence = choose_confidence(search)
            rules = generate_rules(search, confidence)
        else:
            confidence = exact(DEFAULT_CONFIDENCE if settings.min_confidence is None else settings.min_confidence)
            search, rules = find_top_rules(database, baskets, settings, named, settings.top_k, confidence)
        if settings.proposes_support and baskets.count:
            log.info(
                "Proposed from the data: --min-count %d (a support of %.3g) --min-confidence %g",
                search.min_count,
                search.min_count / baskets.count,
                confidence,
            )
        notices = [] if rules.count else [advice_without_rules(search, confidence)]
    if search.cut_short:
        notices.append(f"--max-length {settings.max_length} cut the search short: there may be longer itemsets.")
    twin_count, twins = near_twins(database, baskets, TWINS_STORED)
    if twins:
        examples = "; ".join(" and ".join(f'"{code}"' for code in codes) for codes in twins[:TWINS_SHOWN])
        notices.append(
            f"{twin_count:,} {'item is' if twin_count == 1 else 'items are'} written in ways that differ only in "
            f"letter case or outer spaces ({examples}). They count as different items; --fold-case merges them."
        )
    for notice in notices:
        log.warning("%s", notice)
    summary = {
        "lines": baskets.codes.lines,
        "left_out": baskets.left_out,
        "baskets": baskets.count,
        "min_count": search.min_count,
        "min_confidence": float(confidence),
        "support_proposed": settings.proposes_support,
        "itemsets": search.itemsets,
        "rules": rules.count,
        "levels": [
            {name: getattr(level, name) for name in ("size", "candidates", "itemsets", "counted_by")}
            for level in search.levels
        ],
        "cut_by_max_length": search.cut_short,
        "near_twins": twins,
        "notices": notices,
    }
    return Mined(search, confidence, rules, summary)
