"""From baskets to itemsets and rules."""

from __future__ import annotations

import logging

from basket.db.database import Database
from basket.db.templates import Query, render
from basket.mining.baskets import Baskets, near_twins
from basket.mining.focus import NamedItems
from basket.mining.itemsets import KnownCounts
from basket.mining.rules import Rules, generate_rules
from basket.mining.settings import SearchSettings
from basket.mining.thresholds import advice_without_rules, choose_confidence, find_itemsets, given_count
from basket.mining.top_k import find_top_rules
from basket.runs.findings import Findings
from basket.runs.summaries import MiningSummary

log = logging.getLogger("basket")

TWINS_STORED = 50
TWINS_SHOWN = 3


def find_rules(
    database: Database, baskets: Baskets, named: NamedItems, settings: SearchSettings, known: KnownCounts | None = None
) -> Rules:
    # The templates give joins in their best order, which the optimiser cannot see in skewed data.
    with database.hinted("joins_as_written"):
        if settings.top_k is not None:
            return find_top_rules(database, baskets, named, settings, settings.top_k)
        frequent = find_itemsets(database, baskets, named, settings, given_count(baskets, settings), known=known)
        return generate_rules(database, frequent, named, choose_confidence(database, frequent, settings), settings)


def rule_findings(database: Database, rules: Rules, settings: SearchSettings, name: str) -> Findings:
    """What a run stores of its items, itemsets and rules. Its notices are logged."""
    tables: dict[str, Query] = {
        "stored_items": render("mining/stored:items", baskets=rules.baskets),
        "stored_itemsets": render("mining/stored:itemsets", name=name, frequent=rules.itemsets),
    }
    if rules.count:
        tables["stored_rules"] = render("mining/stored:rules", name=name, rules=rules)
        if rules.baskets.codes.ancestors:
            values = {"frequent": rules.itemsets, "rules": rules.relation}
            tables["stored_explanations"] = render("mining/rules/stored_explanations", **values)
    return Findings(_summary(database, rules, settings), tables)


def _summary(database: Database, rules: Rules, settings: SearchSettings) -> MiningSummary:
    frequent, baskets, confidence = rules.itemsets, rules.baskets, rules.min_confidence
    if settings.proposes_support and baskets.count:
        log.info(
            "Proposed from the data: --min-count %d (a support of %.3g) --min-confidence %g%s",
            frequent.min_count,
            frequent.min_count / baskets.count,
            confidence,
            f" --max-length {frequent.proposed_length}" if frequent.proposed_length else "",
        )
    notices = []
    if not rules.count:
        with database.hinted("joins_as_written"):
            notices.append(advice_without_rules(database, frequent, confidence, settings))
    if frequent.cut_short and not frequent.proposed_length:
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
    return {
        "lines": baskets.codes.lines,
        "left_out": baskets.left_out,
        "baskets": baskets.count,
        "min_count": frequent.min_count,
        "min_confidence": float(confidence),
        "support_proposed": settings.proposes_support,
        "itemsets": frequent.count,
        "rules": rules.count,
        "levels": [
            {
                "size": level.size,
                "candidates": level.candidates,
                "itemsets": level.itemsets,
                "counted_by": level.counted_by,
            }
            for level in frequent.levels
        ],
        "cut_by_max_length": frequent.cut_short,
        "max_length": frequent.proposed_length or settings.max_length,
        "near_twins": twins,
        "notices": notices,
    }
