"""Fees and what a rule adds, on each engine against DuckDB."""

import pytest

from tests.engines.places import assert_same
from tests.judging.test_fees import lines


@pytest.mark.parametrize("place", ["postgres", "spark", "streamed"], indirect=True)
def test_fees_and_what_rules_add(place, duck):
    sales = lines([("thanks", "Tips", None, "product", [1, 2, 3, 5]), ("typed", "Zone B", None, "shipping", [6])])
    for one in (place, duck):
        one.put("sales", sales)
        summary = one.mine(min_count=30, min_confidence=0.2, max_length=3, fee="Good 7").summary
        assert set(summary["fees"]) == {"P1", "thanks", "typed", "g7"}
    for name in ("top_rules", "rule_measures", "item_scores"):
        assert len(duck.view(name))
        assert_same(place.view(name), duck.view(name), name)
