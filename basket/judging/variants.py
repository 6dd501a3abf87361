"""Tells variants of one product, such as two flavours, from complements: by the catalogue, or else by the labels."""

from __future__ import annotations

import re
from typing import NamedTuple

from basket.db.database import Database
from basket.db.templates import Query, render
from basket.db.work_tables import WorkTable
from basket.lines.lines import Lines
from basket.lines.table_names import says
from basket.lines.table_words import CATEGORY_WORDS
from basket.lines.words import word_set
from basket.mining.baskets import Baskets

# Pasta and its sauce share one of these, so such a level does not make its products variants.
_WIDE_LEVELS = word_set("department dept aisle section division")
# With fewer categories, flour and sugar share one. Labels that name the products must then agree too.
FINE_CATALOGUE = 40
# Words that tell variants apart, or say nothing of what a product is.
_ATTRIBUTES = word_set(
    "red pink blue green yellow orange purple black white grey gray brown ivory silver gold navy beige clear dark "
    "small medium large big mini xs xl xxl ml cl oz lb kg ct pk cm mm pack set design assorted size flavour flavor "
    "original classic regular light diet zero plain vanilla strawberry raspberry blueberry cherry peach lemon lime "
    "mango mint caramel product item article sku good of the and"
)


class Name(NamedTuple):
    """Variants share one of the two: "Peach yoghurt" its noun, and "Jumbo bag owls" its opening."""

    noun: str
    opening: str


def name_of(label: str) -> Name:
    """What follows a dash, a comma or a bracket names the variant."""
    subject = re.split(r"\s[-–/|]\s|[,(\[]", label.casefold())[0]
    words = [word for word in re.findall(r"\w+", subject) if word.isalpha() and len(word) > 1]
    words = [word.removesuffix("s") for word in words if word not in _ATTRIBUTES]
    # "Hot dog" does not open "Hot dog buns" as a variant would: it has nothing to follow.
    has_more = len(re.findall(r"\w+", label)) > 2
    return Name(words[-1] if words else "", " ".join(words[:2]) if len(words) > 1 and has_more else "")


def find_variants(database: Database, lines: Lines, baskets: Baskets, verdicts: WorkTable) -> Query:
    """(lhs_codes, rhs_codes) of the rules whose two sides hold variants of one product."""
    are_categories = lines.roles.product or says(lines.roles.item.name, CATEGORY_WORDS)
    query = render("judging/variants:products", verdicts=verdicts, items=baskets.items)
    if are_categories or not (products := database.rows(query)):
        return render("judging/variants:of_categories", verdicts=verdicts)
    names = sorted([row["code"], *name_of(row["label"])] for row in products)
    catalogue = lines.catalogue if lines.catalogue and lines.catalogue.rows else None
    narrowest = database.row(render("judging/variants:narrowest_level", catalogue=catalogue)) if catalogue else {}
    values = {
        "catalogue": catalogue,
        "is_wide": says(narrowest.get("level") or "", _WIDE_LEVELS),
        "is_coarse": baskets.labelled and narrowest.get("categories", 0) < FINE_CATALOGUE,
    }
    named = database.materialize(render("judging/variants:named", names=names))
    return database.materialize(render("judging/variants:rules", verdicts=verdicts, named=named, **values))
