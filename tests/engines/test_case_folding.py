"""--fold-case overlooks the same differences on every engine."""

import sys
import unicodedata

import pyarrow as pa
import pytest

from basket.db.connect import open_database
from tests.engines.places import lines_of


def folded(place, texts):
    with open_database(place.target, "read") as database:
        table, d = database.register("texts", pa.table({"text": texts})), database.dialect
        rows = database.arrow(f"SELECT text, {d.lower(d.trim('text'))} AS folded FROM {table}")
    return dict(zip(*rows.to_pydict().values(), strict=True))


@pytest.mark.parametrize("place", ["postgres", "spark"], indirect=True)
def test_every_letter_and_space_folds_as_on_duckdb(place, duck):
    # Unicode 3.2's, which every engine knows.
    category = unicodedata.ucd_3_2_0.category
    characters = [c for c in map(chr, range(1, sys.maxunicode)) if category(c) in ("Lu", "Ll", "Lt", "Zs", "Zl", "Cc")]
    texts = [text for c in characters for text in (f"{c}A{c}", f"a{c}b")]
    found, expected = folded(place, texts), folded(duck, texts)
    assert len(expected) == len(set(texts))
    assert {text: (found[text], expected[text]) for text in expected if found[text] != expected[text]} == {}


@pytest.mark.parametrize("place", ["duck", "postgres"], indirect=True)
def test_spellings_are_merged(place):
    place.put("sales", lines_of([["ΚΑΦΕΣ", "İncir", "tea\u00a0"]] * 2 + [["καφες", "incir", "Tea"]]))
    place.mine(min_count=1, max_length=1, fold_case=True, examine="none")
    assert dict(place.view("items")[["item", "count"]].values) == {"ΚΑΦΕΣ": 3, "İncir": 3, "tea": 3}
