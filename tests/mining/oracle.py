"""Brute-force mining, and helpers to run ours on the same baskets."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations

import duckdb
import pyarrow as pa

import basket


def subsets(items):
    items = sorted(set(items))
    return (subset for size in range(1, len(items) + 1) for subset in combinations(items, size))


def frequent(baskets, min_count, max_length=None):
    counts = Counter(subset for items in baskets for subset in subsets(items))
    return {s: n for s, n in counts.items() if n >= min_count and len(s) <= (max_length or len(s))}


def rules_of(itemsets, confidence, max_rhs=1):
    rules = {}
    for items, count in itemsets.items():
        for rhs in subsets(items):
            lhs = tuple(item for item in items if item not in rhs)
            if lhs and len(rhs) <= max_rhs and Fraction(count, itemsets[lhs]) >= Fraction(str(confidence)):
                rules[lhs, rhs] = (count, itemsets[lhs], itemsets[rhs])
    return rules


def wide_baskets(seed, count=1_200):
    """200 items of falling popularity, with kits of common and rare ones that are often bought together."""
    rng = random.Random(seed)
    names, weights = [f"P{n}" for n in range(200)], [1 / (n + 4) for n in range(200)]
    kits = [[*rng.sample(names, 3), *rng.choices(names, weights, k=2)] for _ in range(50)]
    return [
        [*rng.choices(names, weights, k=rng.randint(1, 4)), *rng.sample(rng.choice(kits), rng.choice([0, 2, 4, 5]))]
        for _ in range(count)
    ]


def store(connection, baskets, table="sales"):
    rows = [(number, item) for number, items in enumerate(baskets) for item in items]
    columns = {
        "basket_id": pa.array([r[0] for r in rows], pa.int64()),
        "item": pa.array([r[1] for r in rows], pa.string()),
    }
    connection.register("given", pa.table(columns))
    connection.execute(f"CREATE OR REPLACE TABLE {table} AS FROM given").fetchall()
    connection.unregister("given")
    return connection


def shop(baskets, path=":memory:"):
    return store(duckdb.connect(path), baskets)


def mine(connection, table="sales", **flags):
    return basket.connect(connection).mine(table, **{"examine": "none", **flags})


def found_itemsets(connection):
    rows = connection.execute("SELECT items, count FROM mined.itemsets").fetchall()
    found = {tuple(items): count for items, count in rows}
    assert len(found) == len(rows)
    return found


def found_rules(connection):
    rows = connection.execute("SELECT lhs, rhs, count, lhs_count, rhs_count FROM mined.rules").fetchall()
    found = {(tuple(lhs), tuple(rhs)): tuple(counts) for lhs, rhs, *counts in rows}
    assert len(found) == len(rows)
    return found
