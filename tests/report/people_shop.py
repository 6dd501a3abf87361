"""Shops whose columns name people. Every such value holds MARK, and no other does."""

import json
import random
from datetime import date, timedelta

import duckdb
import pandas as pd

MARK = "zq"
PRODUCTS = [f"tin {letter}" for letter in "abcdefghij"]
QUICK = {"min_count": 3, "min_confidence": 0.1, "max_length": 2, "examine": "none"}


def person(number):
    letters = "".join(chr(ord("a") + int(digit)) for digit in str(number))
    return f"{MARK}{letters} {letters}son"


def order_lines(people=80, orders=400, seed=0, **columns):
    """Ten items with a planted rule. Each of `columns` makes a value from the numbers of a person and of an order."""
    chance, rows = random.Random(seed), []
    for order in range(orders):
        buyer = chance.randrange(people)
        items = set(chance.sample(range(10), chance.randint(2, 3)))
        own = {name: make(buyer, order) for name, make in columns.items()}
        day = date(2025, 1, 1) + timedelta(order % 200)
        rows += [
            {"order_id": order, "sku": PRODUCTS[item], "price": 1.0 + item, "order_date": day, **own}
            for item in sorted(items | ({1} if 0 in items else set()))
        ]
    return pd.DataFrame(rows)


def database(**tables):
    connection = duckdb.connect()
    for name, frame in tables.items():
        connection.from_df(frame).create(name)
    return connection


def forget_evidence(connection):
    """Makes the mining runs as release 0.2.0 stored them, where it found no attribute personal."""
    for run_id, settings, summary in connection.execute(
        "SELECT run_id, settings, summary FROM mined.stored_runs"
    ).fetchall():
        settings, summary = json.loads(settings), json.loads(summary)
        if summary.pop("personal_attributes", None) and settings["customer"]:
            summary["personal_attributes"] = dict.fromkeys(settings["attribute"], False)
        connection.execute("UPDATE mined.stored_runs SET summary = ? WHERE run_id = ?", [json.dumps(summary), run_id])
