"""Complements that are no use as advice: flavours that the catalogue does not join, and charges under unknown names."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations, starmap

from basket.judging.variants import marks_of
from basket.report.rules import MinedRules, is_trusted, items_of

NEARLY_ALWAYS = 0.9  # of an item's baskets: little is left to gain
ALWAYS = 0.98  # as a charge comes with its goods, but for a few returns
LIKE_VALUE = 1.35  # two flavours earn about as much in a basket
NOUN_BYTES = 6  # six Latin letters, or two Japanese ones

_WORD = re.compile(r"[^\W\d_]{3,}")


@dataclass(frozen=True)
class Rider:
    """An item that seems to sell only with something else."""

    code: str
    host: str  # a product's label, or a category


def look_alike(mined: MinedRules, labels: Mapping[str, str]) -> bool:
    """Whether two products, by code, may be flavours of one. Names propose it; categories and values can deny it.

    Names that are much alike need both denials. One shared word needs one: a tennis racket costs more than its balls.
    """
    names = list(map(_name, labels.values()))
    shelves = {mined.categories.main(code) for code in labels} - {None}
    values = [_value(mined, code) for code in labels]
    denials = (len(shelves) > 1) + (max(values) > LIKE_VALUE * min(values) > 0)
    left, right = (set(_WORD.findall(name.casefold())) for name in names)
    if marks_of(names[0]) & marks_of(names[1]) or len(left & right) > 1:
        return denials < 2 or left == right
    return not denials and any(_share_a_noun(first, second) for first in left for second in right)


def is_tied(mined: MinedRules, count: float, code: str) -> bool:
    """Whether an item hardly sells outside these baskets."""
    return bool(count >= NEARLY_ALWAYS * mined.items[code]["count"])


def find_riders(mined: MinedRules) -> list[Rider]:
    """Commonest first."""
    if mined.run.settings.get("level"):
        return []
    pairs = [rule for rule in mined.rules if len(items_of(rule)) == 2]
    together = {frozenset(items_of(rule)): rule["count"] for rule in pairs}
    partners: dict[str, set[str]] = defaultdict(set)
    for one, other in (items_of(rule) for rule in pairs if is_trusted(rule) and rule["relation"] == "complement"):
        if mined.items[one]["kind"] == mined.items[other]["kind"] == "product":
            partners[one].add(other)
            partners[other].add(one)
    codes = sorted(partners, key=lambda code: (-mined.items[code]["count"], code))
    return [Rider(code, host) for code in codes if (host := _host(mined, code, sorted(partners[code]), together))]


def _host(mined: MinedRules, code: str, partners: list[str], together: Mapping[frozenset[str], int]) -> str | None:
    """The baskets that an item shares with a category are at least those with each product, less their overlaps."""

    def both(one: str, other: str) -> float:
        by_chance = mined.items[one]["count"] * mined.items[other]["count"] / mined.run.summary["baskets"]
        return float(together.get(frozenset((one, other)), by_chance))

    shelves = defaultdict(list)
    for partner in partners:
        if both(code, partner) >= ALWAYS * mined.items[code]["count"]:
            return mined.label(partner)
        shelves[mined.categories.main(partner)].append(partner)
    for shelf, own in shelves.items():
        if shelf not in (None, mined.categories.main(code)) and len(own) > 1:
            shared = sum(both(code, partner) for partner in own) - sum(starmap(both, combinations(own, 2)))
            if is_tied(mined, shared, code):
                return shelf
    return None


def _name(label: str) -> str:
    """Without the brand and code that tell equal labels apart."""
    return label.partition(" [")[0] if label.endswith("]") else label


def _value(mined: MinedRules, code: str) -> float:
    """What the item earns in one of its baskets; 0 if that is not known."""
    revenue = mined.buyers.get(code, {}).get("revenue")
    return float(revenue / mined.items[code]["count"]) if revenue else 0


def _share_a_noun(one: str, other: str) -> bool:
    """A compound ends in its noun, as in Erdbeerriegel and Schokoriegel."""
    return one.encode()[-NOUN_BYTES:] == other.encode()[-NOUN_BYTES:]
