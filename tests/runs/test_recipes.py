"""Runs docs/recipes.md as it is written. Each recipe needs a check here, named by its heading."""

import contextlib
import re
import shlex
from pathlib import Path

import duckdb
import pytest

from basket.cli import main

PAGE = (Path(__file__).parents[2] / "docs" / "recipes.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"^## ([^\n]+).*?```sql\n(.*?)```", PAGE, re.S | re.M))
# The demo shop has no substitutes of its own.
MAKE_SUBSTITUTES = """
DELETE FROM demo_sales
WHERE description = 'Oat milk' AND order_id IN (SELECT order_id FROM demo_sales WHERE description = 'Whole milk')
"""


def gin_and_tonic(value, column):
    return value(f"SELECT {column} FROM mined.rules WHERE lhs_labels = ['Gin'] AND rhs_labels = ['Tonic water']")


CHECKS = {
    "Rules with an item": lambda rows, value: all(["Gin"] in (r["lhs_labels"], r["rhs_labels"]) for r in rows),
    "Rules that cross departments": lambda rows, value: any(
        set(r["lhs_labels"] + r["rhs_labels"]) == {"Brie", "Crackers"} and set(r["departments"]) == {"Dairy", "Pantry"}
        for r in rows
    ),
    "The baskets behind a rule": lambda rows, value: (
        [len(rows), sum(r["has_rhs"] for r in rows)] == gin_and_tonic(value, "[lhs_count, count]")
    ),
    "Which rules add most revenue": lambda rows, value: rows[-1]["extra_revenue"] > 0,
    "Rank by a cautious measure": lambda rows, value: all(1 < r["lift_low"] < r["lift"] for r in rows),
    "One rule, store by store": lambda rows, value: (
        {r["group_label"] for r in rows} == set(value("SELECT list(DISTINCT store) FROM demo_sales"))
    ),
    "Items that keep out of each other's baskets": lambda rows, value: all(
        r["count"] < r["expected_count"] for r in rows
    ),
    "Rules that failed on later baskets": lambda rows, value: all((r["test_lift"] or 0) <= 1 for r in rows),
    "Recommend for a cart": lambda rows, value: {"Pasta sauce", "Tonic water"} < {r["label"] for r in rows},
    "Bought together, for every product page": lambda rows, value: (
        {r["page"]: r["bought_together"][:1] for r in rows}[gin_and_tonic(value, "lhs[1]")]
        == gin_and_tonic(value, "rhs")
    ),
    "An offer for every customer, with their segment": lambda rows, value: (
        len({r["customer_id"] for r in rows if r["segment"]}) == len(rows) > 100
    ),
    "Rare but near-certain rules": lambda rows, value: all(
        r["rhs_labels"] == ["Charcoal"] and r["confidence"] >= 0.9 and r["count"] < 100 for r in rows
    ),
    "The commonest rules, without what everyone buys": lambda rows, value: (
        len(rows) >= 20 and not any("Whole milk" in r["lhs_labels"] + r["rhs_labels"] for r in rows)
    ),
    "Categories that go together": lambda rows, value: all(
        item.startswith(("category=", "department=")) for r in rows for item in r["lhs"] + r["rhs"]
    ),
    "What sells on which day": lambda rows, value: all(r["day"].startswith("weekday=") and r["lift"] > 1 for r in rows),
    "Read exported rules back": lambda rows, value: (
        {r["rule_id"]: [r["lhs"], r["rhs"]] for r in rows}
        == dict(value("SELECT list((rule_id, [lhs, rhs])) FROM mined.rules"))
    ),
}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("recipes")):
        for command in re.findall(r"(?m)(?:^|`)basket (\w+ shop\.duckdb[^`\n]*)", PAGE):
            assert main(shlex.split(command)) == 0
            if command.startswith("demo"):
                with duckdb.connect("shop.duckdb") as connection:
                    connection.execute(MAKE_SUBSTITUTES)
        with duckdb.connect("shop.duckdb", read_only=True) as connection:
            yield connection


def test_every_recipe_has_a_check():
    assert RECIPES.keys() == CHECKS.keys()
    assert PAGE.count("```sql") == len(RECIPES)


@pytest.mark.parametrize("heading", RECIPES)
def test_recipe(client, heading):
    names = [column[0] for column in client.execute(RECIPES[heading]).description]
    rows = [dict(zip(names, row, strict=True)) for row in client.fetchall()]
    assert rows
    assert CHECKS[heading](rows, lambda query: client.execute(query).fetchall()[0][0])
