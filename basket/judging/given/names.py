"""Finds the items that given rules name, and says which rules cannot be tested."""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import pyarrow as pa

from basket.db.database import Database
from basket.db.templates import render
from basket.errors import InputError
from basket.judging.given.tables import GivenRule, pieces, rejoined
from basket.lines.tables import quoted_names
from basket.mining.baskets import Baskets
from basket.mining.focus import nearest_items

log = logging.getLogger("basket")

MOST_ITEMS = 12  # in a rule, which is compared with a shorter form for each subset of its left side
NAMES_SHOWN = 3
UNKNOWN, AMBIGUOUS = "unknown item", "ambiguous item"


class Item(NamedTuple):
    """A name that stands for no item, or for several, is its own code and label, and has no id."""

    code: str
    label: str
    id: int | None = None
    fault: str | None = None


class NamedRule(NamedTuple):
    lhs: frozenset[Item]
    rhs: frozenset[Item]
    fault: str | None  # the verdict of a rule that cannot be tested


def name_rules(database: Database, baskets: Baskets, given: Sequence[GivenRule], *, strict: bool) -> list[NamedRule]:
    """With `strict`, a name that stands for no one item is an error."""
    rows = database.rows(render("judging/given/names:with_commas", items=baskets.items))
    with_commas = {pieces(row["name"].split(",")): row["name"] for row in rows}
    names = {side: rejoined(side, with_commas) for side in dict.fromkeys(side for rule in given for side in rule)}
    wanted = list(dict.fromkeys(name for side in names.values() for name in side))
    meanings, ancestors = _look_up(database, baskets, wanted)
    _report_faults(database, baskets, {name: meanings[name] for name in wanted}, strict=strict)

    def item(name: str) -> Item:
        found = meanings[name]
        return found[0] if len(found) == 1 else Item(name, name, fault=AMBIGUOUS if found else UNKNOWN)

    items = {side: frozenset(map(item, side_names)) for side, side_names in names.items()}
    rules = [NamedRule(items[lhs], items[rhs], _fault(items[lhs], items[rhs], ancestors)) for lhs, rhs in given]
    for row, rule in enumerate(rules, 1):
        if (size := len(rule.lhs) + len(rule.rhs)) > MOST_ITEMS:
            raise InputError(f"Rule {row:,} has {size:,} items; the limit is {MOST_ITEMS}. Pass shorter rules.")
    return rules


def _look_up(
    database: Database, baskets: Baskets, names: list[str]
) -> tuple[dict[str, list[Item]], set[tuple[int, int]]]:
    """The items that each name may stand for, and which of all those is a category of which."""
    given = database.register("given_names", pa.table({"flag": ["rules"] * len(names), "name": names}))
    named = database.materialize(render("mining/named_items", given=given, items=baskets.items, ancestors=None))
    meanings = defaultdict(list)
    for row in database.rows(render("judging/given/names:meanings", named=named, items=baskets.items)):
        meanings[row["name"]].append(Item(row["code"], row["label"], row["id"]))
    ancestors = baskets.codes.ancestors
    pairs = database.rows(render("judging/given/names:related", named=named, ancestors=ancestors)) if ancestors else []
    return meanings, {(pair["item"], pair["ancestor"]) for pair in pairs}


def _fault(lhs: frozenset[Item], rhs: frozenset[Item], ancestors: Collection[tuple[int, int]]) -> str | None:
    items = lhs | rhs
    if faults := {item.fault for item in items if item.fault}:
        return UNKNOWN if UNKNOWN in faults else AMBIGUOUS
    if not lhs:
        return "no left side"
    if lhs & rhs or (ancestors and any((one.id, other.id) in ancestors for one in items for other in items)):
        return "redundant"
    return None


def _report_faults(database: Database, baskets: Baskets, meanings: dict[str, list[Item]], *, strict: bool) -> None:
    unknown = [name for name, items in meanings.items() if not items]
    ambiguous = [name for name, items in meanings.items() if len(items) > 1]
    other_column = "If the rules are about another column, pass it with --item or --level."
    if unknown and (strict or len(unknown) == len(meanings)):
        advice = nearest_items(database, baskets, unknown[0]) or " Pass a code or a label."
        found = f'No basket has an item "{unknown[0]}"' + ("." if strict else ", or any other that the rules name.")
        raise InputError(f"{found}{advice} {other_column}")
    if ambiguous and strict:
        codes = quoted_names([item.code for item in meanings[ambiguous[0]]])
        raise InputError(f'"{ambiguous[0]}" could be any of the items {codes}. Pass one of these codes.')
    for names, what in ((unknown, "are in no basket"), (ambiguous, "stand for several items")):
        if names:
            examples = quoted_names(names, NAMES_SHOWN)
            log.warning("Rules with names that %s are not tested: %s. %s", what, examples, other_column)
