"""Reads the part of a mining run that a report shows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from basket.db.templates import render
from basket.judging.reading import read_rules
from basket.judging.settings import RulesSettings
from basket.report.words import Row
from basket.runs.runs import Run
from basket.runs.schema import Results


@dataclass(frozen=True)
class Changes:
    earlier: Run
    counts: dict[str, int]  # by sort of change
    rows: list[Row]  # changed rules, or the flows of customers between segments
    settings: list[str]  # how they differ, in sentences


@dataclass(frozen=True)
class MinedRules:
    run: Run
    items: dict[str, Row]  # by code, commonest first
    rules: list[Row]  # best first
    categories: Mapping[str, str] = field(default_factory=dict)  # by item code
    changes: Changes | None = None

    @cached_property
    def by_item(self) -> dict[str, list[Row]]:
        found: dict[str, list[Row]] = {}
        for rule in self.rules:
            for code in items_of(rule):
                found.setdefault(code, []).append(rule)
        return found

    @cached_property
    def category_names(self) -> set[str]:
        return set(self.categories.values())

    def rules_with(self, item: str | None) -> list[Row]:
        return self.rules if item is None else self.by_item.get(item, [])

    def label(self, code: str) -> str:
        return str(self.items[code]["label"])


def read_items(results: Results, run: Run) -> dict[str, Row]:
    items = render("recommend/stored_items", results=results, run=run)
    rows = results.database.rows(render("report/items", items=items))
    for row in rows:
        if row["kind"] != "product":
            column, _, value = row["code"].partition("=")
            row["label"] = f"{value} ({column})"
    return {row["code"]: row for row in rows}


def relabelled(rules: list[Row], items: dict[str, Row]) -> list[Row]:
    """With the names that the report gives the items. One that the run no longer has keeps its own."""

    def labels(rule: Row, side: str) -> list[str]:
        named = zip(rule[side], rule[f"{side}_labels"], strict=True)
        return [items[code]["label"] if code in items else label for code, label in named]

    return [rule | {f"{side}_labels": labels(rule, side) for side in ("lhs", "rhs")} for rule in rules]


def read_best_rules(results: Results, run: Run, most: int) -> list[Row]:
    """The short list by rank, then the other rules by their correlation."""
    rules: dict[str, Row] = {}
    if run.summary.get("verdicts", {}).get("top"):
        rules = {rule["rule_id"]: rule for rule in read_rules(results, run, RulesSettings(limit=most)).to_pylist()}
    if len(rules) < min(most, run.summary["rules"]):
        for rule in read_rules(results, run, RulesSettings(all=True, sort="phi", limit=most)).to_pylist():
            rules.setdefault(rule["rule_id"], rule)
    return list(rules.values())[:most]


def items_of(rule: Row) -> list[str]:
    return [*rule["lhs"], *rule["rhs"]]


def is_trusted(rule: Row) -> bool:
    return rule["verdict"] in ("top", "mirror")


def short_list(rules: list[Row]) -> list[Row]:
    """Or all the rules, where none is on it."""
    return [rule for rule in rules if rule["verdict"] == "top"] or rules


def varied(rules: Iterable[Row], most: int, about: str | None = None) -> list[Row]:
    """The first rules that share no item but `about`, so that one family does not fill the page; then the next."""
    fresh: list[Row] = []
    others: dict[frozenset[str], Row] = {}
    seen: set[str] = set()
    for rule in rules:
        items = frozenset(items_of(rule))
        if items not in others and seen.isdisjoint(items):
            fresh.append(rule)
            seen |= items - {about}
        others.setdefault(items, rule)
        if len(fresh) == most:
            return fresh
    return (fresh + [rule for rule in others.values() if rule not in fresh])[:most]
