"""Passes a review through the gate. A review records no evidence, so it may name only what its mining run shows."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace

from basket.report.categories import Categories
from basket.report.privacy.gate import Gate
from basket.report.privacy.settings import names_shown_items, screened_run
from basket.report.review import ITEM_COLUMNS, ReviewedCategory
from basket.report.words import Row
from basket.review.traits import MOSTLY, NAMING_WORDS

NOT_MINED = (
    "the review has values that the mining run does not show, so the report cannot tell whether they name people"
)
BRANCH_NAME = "branch_name"  # stands for all columns that name branches, in --show-values
_WORD = re.compile(r"\w+")


def screen_review(
    gate: Gate, reviewed: list[ReviewedCategory], items: Mapping[str, Row], categories: Categories, item_column: str
) -> list[ReviewedCategory]:
    """`items` and `categories` are as `ShownItems` has them. Each column of products gets one of labels beside it."""
    if not reviewed:
        return []
    known = categories.spellings | {item["label"].casefold() for item in items.values()}

    def category(level: str, name: str) -> str:
        is_shown = gate.is_open(level) or name.casefold() in known or ("*" in name and names_shown_items(name, items))
        return name if is_shown else gate.stand_in(level, name, NOT_MINED)

    def products(row: Row) -> Row:
        screened = dict(row)
        for column in ITEM_COLUMNS:
            if (code := row.get(column)) is None:
                continue
            if code in items:
                screened |= {column: items[code]["code"], f"{column}_label": items[code]["label"]}
            else:
                code = code if gate.is_open(item_column) else gate.stand_in(item_column, code, NOT_MINED)
                screened |= {column: code, f"{column}_label": code}
        return screened

    def screened(one: ReviewedCategory) -> ReviewedCategory:
        level, tree = one.size["level"], list(map(products, one.tree))
        shelves = (
            name for row in tree for by_item in categories.levels.values() for name in by_item.get(row["item"], ())
        )
        words = {*NAMING_WORDS, *_WORD.findall(" ".join([*shelves, *(row["item_label"] for row in tree)]).casefold())}
        columns = ("branch_name", "sub_branch_name")
        names = {row[column] for row in tree for column in columns} - {None}
        shown = {name: name if gate.is_open(BRANCH_NAME) else _known_terms(name, words) for name in names}
        partners = [
            row
            | {
                "partner": category(
                    item_column if row["partner_level"] == "product" else row["partner_level"], row["partner"]
                )
            }
            | {"partner_category": row["partner_category"] and category(level, row["partner_category"])}
            for row in one.partners
        ]
        return replace(
            one,
            size=one.size | {"category": category(level, one.name)},
            partners=partners,
            switching=list(map(products, one.switching)),
            tree=[row | {column: shown.get(row[column]) for column in columns} for row in tree],
            candidates=list(map(products, one.candidates)),
            run=screened_run(gate, one.run, items, categories.spellings),
            has_all_names=all(name == own for name, own in shown.items()),
        )

    return list(map(screened, reviewed))


def _known_terms(name: str, words: set[str]) -> str:
    """The parts of a branch's name that say nothing but what its products' labels and categories do."""
    terms = name.removeprefix(MOSTLY).split(", ")
    known = ", ".join(term for term in terms if words.issuperset(_WORD.findall(term.casefold())))
    return known and MOSTLY * name.startswith(MOSTLY) + known
