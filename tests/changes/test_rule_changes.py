import random

import duckdb
import pytest

import basket
from basket.changes.command import compare, diff
from basket.changes.settings import DiffSettings
from basket.errors import InputError
from tests.faults.harness import after_each_statement


@pytest.fixture
def connection(tmp_path):
    with duckdb.connect(tmp_path / "shop.duckdb") as connection:
        yield connection


def mine(connection, baskets, **flags):
    lines = ",".join(f"({number}, '{item}')" for number, items in enumerate(baskets) for item in items)
    connection.execute(f"CREATE OR REPLACE TABLE sales AS FROM (VALUES {lines}) AS lines(order_id, sku)")
    return basket.connect(connection).mine("sales", **flags)


def drawn(seed, items, count):
    chance = random.Random(seed)
    return [chance.sample(items, chance.randint(1, 6)) for _ in range(count)]


@pytest.mark.parametrize(("seed", "more"), [(0, {}), (1, {}), (2, {"rhs": "b"}), (3, {"refresh": True})], ids=str)
def test_changes_equal_brute_force(connection, seed, more):
    results = duckdb.connect() if seed == 1 else connection
    flags = {"min_count": 5, "min_confidence": 0.4, "max_rhs": 2, "results": results, **more}
    before, after = drawn(seed, "abcdéFGH", 60), drawn(seed + 9, "bcdéFGHij", 70)
    if "refresh" in more:  # few enough changes for a refresh to pay
        after = [*before[:55], *["ij"] * 5, "j"]
    for baskets in (before, after):
        mine(connection, baskets, **flags)
    rules = "SELECT rule_id FROM mined.rules_history WHERE run_id = ?"
    old, new = ({row[0] for row in results.execute(rules, [run]).fetchall()} for run in (1, 2))
    changes = results.sql("FROM mined.rule_changes").to_arrow_table().to_pylist()
    assert {row["rule_id"] for row in changes if row["change"] == "new"} == new - old != set()
    gone = [row for row in changes if row["change"] == "gone"]
    assert sorted(row["rule_id"] for row in gone) == sorted(old - new) != []

    def count(items, baskets=after):
        return sum(set(items) <= set(bought) for bought in baskets)

    for row in gone:
        both, lhs, rhs = count(row["lhs"] + row["rhs"]), count(row["lhs"]), count(row["rhs"])
        assert (row["earlier_count"], row["count"]) == (count(row["lhs"] + row["rhs"], before), both)
        assert row["confidence"] == (pytest.approx(both / lhs) if lhs else None)
        assert row["lift"] == (pytest.approx(both * len(after) / lhs / rhs) if lhs and rhs else None)
        assert row["cause"] in ("slipped", "collapsed")


def shop(**pairs):
    """For each pair, the baskets with both items, and those with the first alone. The second is common."""
    return [
        items for pair, (both, alone) in pairs.items() for items in [pair] * both + [pair[0]] * alone + [pair[1]] * 400
    ]


def test_each_sort_of_change(connection):
    flags = {"min_count": 50, "min_confidence": 0.5}
    mine(
        connection,
        shop(
            ab=(52, 9), cd=(200, 9), ef=(110, 90), gh=(180, 20), ij=(120, 80), kl=(150, 50), op=(104, 96), qr=(180, 20)
        ),
        **flags,
    )
    mine(
        connection,
        shop(ab=(48, 9), cd=(20, 1), ef=(170, 30), gh=(120, 80), ij=(128, 72), mn=(90, 0), op=(97, 103), qr=(60, 140)),
        **flags,
    )
    found = {row["lhs"][0]: row["cause"] or row["change"] for row in diff(connection, DiffSettings()).to_pylist()}
    assert found == {
        "a": "slipped",  # under the count
        "o": "slipped",  # under the confidence
        "c": "collapsed",
        "q": "collapsed",
        "k": "collapsed",  # sold no more
        "e": "stronger",
        "g": "weaker",
        "m": "new",
    }
    (comparison,) = compare(connection, DiffSettings(change=("gone",), limit=1))
    assert (comparison.counts, len(comparison.rows)) == ({"collapsed": 3, "slipped": 2}, 2)


def test_noise_is_no_change(connection):
    for seed in range(4):
        run = mine(connection, drawn(seed, "abcdefghijkl", 1000), min_count=15, min_confidence=0.25)
    assert run.summary["rules"] > 500
    counts = dict(
        connection.execute(
            "SELECT coalesce(cause, change), count(*) FROM mined.rule_changes_history GROUP BY 1"
        ).fetchall()
    )
    assert not {"stronger", "weaker"} & set(counts)
    assert counts.get("collapsed", 0) < counts["slipped"] / 50


def test_choosing_the_runs(connection):
    lines = []
    with after_each_statement(lambda _, line: lines.append(line)):
        mine(connection, shop(ab=(60, 0)), min_count=50)
    assert not [line for line in lines if "itemset of the run before" in line]
    assert diff(connection, DiffSettings()).num_rows == 0
    for min_count in (50, 40):
        mine(connection, shop(ab=(60, 0), cd=(60, 0)), min_count=min_count)
    connection.execute("UPDATE mined.stored_runs SET started_at = started_at - INTERVAL 40 DAY WHERE run_id = 1")
    for flags, rows in (({}, 0), ({"run": 2}, 1), ({"against": 1}, 1), ({"since": "30 days"}, 1)):
        assert diff(connection, DiffSettings(**flags)).num_rows == rows
    assert compare(connection, DiffSettings())[0].changed_settings["min_count"] == (50, 40)
    mine(connection, shop(ab=(60, 0)), min_count=50, name="other")
    for flags in ({}, {"name": "sale"}, {"run": 9}, {"run": 4, "against": 1}, {"run": 1, "against": 2}):
        with pytest.raises(InputError):
            diff(connection, DiffSettings(**flags))
