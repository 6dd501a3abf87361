"""Tells variants of one product, such as two flavours, from complements: by the catalogue, or else by the labels."""

from __future__ import annotations

import re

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
    "berry mango mint caramel product item article sku good of the and"
)


def marks_of(label: str) -> set[str]:
    """Parts of a label, one of which its variants share: its noun, its opening, or three words in a row.

    "Peach yoghurt" has the noun of "Apricot yoghurt", and "Jumbo storage bag" opens as "Jumbo bag owls" does.
    """
    subject = re.split(r"\s[-–/|]\s|[,(\[]", label.casefold())[0]  # what follows names the variant
    words = [word for word in re.findall(r"\w+", subject) if word.isalpha() and len(word) > 1]
    words = [word.removesuffix("s") for word in words if word not in _ATTRIBUTES]
    # "Hot dog" does not open "Hot dog buns" as a variant would: it has nothing to follow.
    has_more = len(re.findall(r"\w+", label)) > 2
    openings = (f"{words[0]} {word}" for word in words[1:3] if has_more)
    return {*words[-1:], *openings, *map(" ".join, zip(words, words[1:], words[2:], strict=False))}


def find_variants(database: Database, lines: Lines, baskets: Baskets, verdicts: WorkTable) -> Query:
    """(lhs_codes, rhs_codes) of the rules whose two sides hold variants of one product."""
    if lines.roles.product or says(lines.roles.item.name, CATEGORY_WORDS):
        return render("judging/variants:of_categories", verdicts=verdicts)
    catalogue = lines.catalogue if lines.catalogue and lines.catalogue.rows else None
    narrowest = database.row(render("judging/variants:narrowest_level", catalogue=catalogue)) if catalogue else {}
    values = {
        "catalogue": catalogue,
        "is_wide": says(narrowest.get("level") or "", _WIDE_LEVELS),
        "is_coarse": narrowest.get("categories", 0) < FINE_CATALOGUE,
    }
    pairs = database.materialize(render("judging/variants:pairs", verdicts=verdicts, **values))
    labelled = database.rows(render("judging/variants:products", pairs=pairs, items=baskets.items))
    products = sorted([row["code"], ",".join(sorted(marks_of(row["label"]))) or "?"] for row in labelled)
    marks = database.materialize(render("judging/variants:marks", products=products)) if products else None
    return database.materialize(render("judging/variants:rules", pairs=pairs, marks=marks))
