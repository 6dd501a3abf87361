"""PostgreSQL cannot estimate a series or a CTE. A wrong guess changes no result, but can make a join take minutes."""

import json
import random

import pytest

from basket.db.postgres.database import Postgres
from tests.engines.places import lines_of

MOST_HASHED_ROWS = 10_000_000  # the server clears a hash table for the rows that it expects, however few come


def nodes_of(plan):
    yield plan
    for child in plan.get("Plans", ()):
        yield from nodes_of(child)


def is_bad_join(node):
    if node["Node Type"] == "Nested Loop":
        return " = " in node.get("Join Filter", "") and all(side["Plan Rows"] > 1 for side in node["Plans"])
    return node["Node Type"] == "Hash" and node["Plan Rows"] > MOST_HASHED_ROWS


@pytest.fixture
def explained(monkeypatch):
    """The names of the work tables whose plans were checked. A bad plan fails the test before it can run."""
    names, fill = set(), Postgres._fill

    def checked(database, table, select, *, appends):
        [explanation] = json.loads(database.value(f"EXPLAIN (FORMAT JSON) {select}"))
        bad = [node["Node Type"] for node in nodes_of(explanation["Plan"]) if is_bad_join(node)]
        assert not bad, table
        names.add(table.split("_", 3)[3])
        return fill(database, table, select, appends=appends)

    monkeypatch.setattr(Postgres, "_fill", checked)
    return names


def test_judging_and_recommending_by_tens_of_thousands_of_rules(postgres, explained):
    draw = random.Random(1)
    kits = [range(first, first + 6) for first in range(0, 1_200, 6)] * 30
    postgres.put("sales", lines_of([f"p{item}" for item in kit if draw.random() < 0.9] for kit in kits))
    assert postgres.mine(min_count=10, min_confidence=0.5, examine="all").summary["examined"] > 20_000
    postgres.db.evaluate()
    assert explained >= {"comparisons", "size_tests", "scored_rules", "for_carts"}


def test_a_shop_with_customers_stores_and_categories(postgres, shop_tables, explained):
    for name, rows in shop_tables.items():
        postgres.put(name, rows)
    postgres.mine(min_support=0.02, max_length=3, hierarchy="shelves", substitutes=True)
    postgres.mine(by="store")
    postgres.db.evaluate()
    assert explained >= {"tests", "next_visit", "new"}
