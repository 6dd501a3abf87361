"""A known shop in random shapes. Whatever is joined must be true, and most shapes must need no flag for it."""

from collections import Counter

import duckdb
import pytest

from basket import InputError
from basket.db.connect import open_database
from basket.lines.lines import open_lines
from basket.lines.settings import BasketSettings
from basket.lines.source import open_source
from tests.lines.stars import BASKETS, BUYERS, CATEGORY, NAMES, random_star


def purchases(database, **flags):
    """For each basket, its customer, and the name and category of each line. Also the flags that repeat the joins."""
    settings = BasketSettings(**flags)
    source = open_source(database, settings)
    lines = open_lines(database, source, settings, optional=["label", "category", "customer"])
    rows = database.rows(f"FROM {database.text(lines.relation)}")
    labels = {row["item"]: row["label"] for row in database.rows(f"FROM {lines.labels}")} if lines.labels else {}
    placed = database.rows(f"FROM {lines.catalogue} WHERE depth = 1") if lines.catalogue else []
    categories = {row["item"]: row["category"] for row in placed}
    baskets = {}
    for row in rows:
        name = row.get("label") or labels.get(row["item"])
        baskets.setdefault((row["basket_1"], row.get("customer")), []).append((name, categories.get(row["item"])))
    found = sorted((customer or "", sorted(bought)) for (_, customer), bought in baskets.items())
    return found, len({row["item"] for row in rows}), source.join_flags()


def by_customer(baskets):
    """Whichever column names the customers."""
    histories = {}
    for customer, bought in baskets:
        histories.setdefault(customer, []).append(bought)
    return sorted(map(sorted, histories.values()))


def outcome(seed):
    star = random_star(seed)
    truth = [(who, sorted((NAMES[p], CATEGORY[NAMES[p]]) for p in b)) for who, b in zip(BUYERS, BASKETS, strict=True)]
    with duckdb.connect(config={"threads": 1}) as connection:
        for name, rows in star.tables.items():
            connection.from_arrow(rows).create(f'"{name}"')
        with open_database(connection, "write") as database:
            try:
                found, items, flags = purchases(database, table=star.lines, **star.flags)
            except InputError as error:
                assert "--join" in str(error), seed
                return "asks"
            assert purchases(database, table=star.lines, **star.flags, **flags)[0] == found, seed
    if not star.is_fair and "products" not in flags:
        truth = [(who, [(None, None)] * len(bought)) for who, bought in truth]
    else:
        assert items == len(NAMES), seed
    assert by_customer(found) == by_customer(truth), seed
    return "right" if found[0][1][0][0] else "bare codes"


@pytest.mark.parametrize("seeds", [range(8), pytest.param(range(8, 300), marks=pytest.mark.slow)])
def test_a_shop_in_any_shape_is_read_right_or_asked_about(seeds):
    outcomes = Counter(map(outcome, seeds))
    assert outcomes["right"] >= 0.85 * len(seeds), outcomes
