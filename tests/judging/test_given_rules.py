"""`basket judge`, against brute force and against the figures of `basket mine`."""

import csv
import io
import math
import random

import duckdb
import pandas as pd
import pyarrow as pa
import pytest

import basket
from basket.cli import main
from basket.errors import InputError
from basket.judging.given import counting, tables
from tests.db.small_shop import lines
from tests.mining.oracle import shop

MLXTEND = ["antecedents", "consequents", "support"]
COUNTS = ["count", "lhs_count", "rhs_count"]
NAMES = {"1": "Pasta", "2": "Sauce, red", "3": "It's {odd} => so", "4": "Tea", "5": "Tea", "6": "Ice"}


def frame(*rules):
    """As mlxtend returns it."""
    return pd.DataFrame([(frozenset(lhs), frozenset(rhs), 0.5) for lhs, rhs in rules], columns=MLXTEND)


@pytest.fixture(scope="module")
def grocer():
    """Sauce goes with pasta, and nothing else is linked. Ice is only bought alone."""
    draw, rows = random.Random(0), []
    for number in range(600):
        items = set(draw.sample("1345789", draw.randint(1, 4)))
        items |= {"2"} if draw.random() < (0.8 if "1" in items else 0.1) else set()
        rows += [(number, item, NAMES.get(item, item)) for item in (items if number % 20 else "6")]
    connection = duckdb.connect()
    connection.from_df(pd.DataFrame(rows, columns=["order_id", "sku", "description"])).create("sales")
    return connection


def test_counts_are_those_of_brute_force():
    draw = random.Random(1)
    baskets = [set(draw.sample("abcdefghi", draw.randint(1, 4))) for _ in range(120)]
    drawn = [(draw.sample("abcdefghi", size), draw.randrange(1, size)) for size in draw.choices(range(2, 7), k=60)]
    rules = [(items[:cut], items[cut:]) for items, cut in drawn]
    rules.append(rules[0])

    def count(items):
        return sum(set(items) <= held for held in baskets)

    found = basket.connect(shop(baskets)).judge("sales", rules=frame(*rules))
    expected = [[sorted(lhs), sorted(rhs), count(lhs + rhs), count(lhs), count(rhs)] for lhs, rhs in rules]
    assert found[["lhs", "rhs", *COUNTS]].to_numpy().tolist() == expected
    assert list(found.verdict == "never together") == [row[2] == 0 for row in expected]
    assert {bool(row[2]) for row in expected} == {bool(row[3]) for row in expected} == {True, False}
    sold = found[(found.lhs_count > 0) & (found.rhs_count > 0)]
    assert list(sold.lift) == pytest.approx(list(sold["count"] * 120 / sold.lhs_count / sold.rhs_count))


def test_mined_rules_get_the_figures_of_mine_but_for_the_correction():
    connection = duckdb.connect()
    connection.from_df(lines()).create("sales")
    db = basket.connect(connection)
    run = db.mine("sales", store="town", min_count=15, min_confidence=0.3, max_length=3, max_rhs=2, examine="all")
    mined = db.rules(all=True, limit=0)
    found = db.judge(rules=mined)  # the lines are read as they were mined
    assert len(db.runs()) == 1
    same = ["rule_id", "lhs", "rhs", *COUNTS, "confidence", "lift", "conviction", "expected_count", "revenue"]
    pd.testing.assert_frame_equal(found[same], mined[same], check_dtype=False)
    trusted = mined.verdict.isin(["top", "mirror"])
    assert 0 < trusted.sum() <= found.verdict.isin(["top", "mirror"]).sum() < len(mined) / 2
    same = ["verdict", "customers", "open_revenue"]
    pd.testing.assert_frame_equal(found[trusted][same], mined[trusted][same], check_dtype=False)
    sizes = mined[trusted].lhs.map(len) + mined[trusted].rhs.map(len)
    eased = [(run.summary["log_tests"][size - 2] - math.log(len(mined))) / math.log(10) for size in sizes]
    assert list(found[trusted].evidence - mined[trusted].evidence) == pytest.approx(eased)


def test_a_hunch_needs_no_run_and_leaves_none(grocer, caplog):
    db = basket.connect(grocer)
    (hunch,) = db.judge("sales", lhs="pasta", rhs=2).itertuples()
    assert (hunch.lhs, hunch.rhs_labels, hunch.verdict) == (["1"], ["Sauce, red"], "top")
    assert "corrected for the one rule given" in caplog.text
    assert "stricter correction" in caplog.text
    assert grocer.sql("SELECT table_name FROM duckdb_tables()").fetchall() == [("sales",)]
    among_four = db.judge("sales", rules=frame(("1", "2"), ("17", "2"), ("7", "8"), ("6", "1"), ("1", "2")))
    assert list(among_four.verdict) == ["top", "unproven", "unproven", "never together", "top"]
    assert among_four.size_p_value[0] == pytest.approx(4 * hunch.size_p_value, rel=1e-4, abs=0)


def test_the_formats_of_other_tools_give_the_same_rows(grocer, tmp_path):
    pasta, sauce, odd = (NAMES[code] for code in "123")
    rules = [([pasta], [sauce]), ([sauce, odd], [pasta, "7"])]
    braced = [["{" + ",".join(side) + "}" for side in rule] for rule in rules]
    frame(*rules).to_csv(tmp_path / "mlxtend.csv")
    texts = pd.DataFrame({"rules": [" => ".join(rule) for rule in braced], "support": 0.5})
    texts.to_csv(tmp_path / "arules.csv", quoting=csv.QUOTE_NONNUMERIC)
    numpy = [["frozenset({np.int64(1)})", "frozenset({np.str_('2')})"], ["['2' '3']", "1, 7"]]
    grocer.from_df(pd.DataFrame(numpy, columns=["lhs", "rhs"])).create_view("numpy")
    db = basket.connect(grocer)
    expected = db.judge("sales", rules=frame(([1], [2.0]), ([2, 3], [1, 7])))
    assert list(expected.lhs) == [["1"], ["2", "3"]]
    in_columns = pa.table({"LHS": [rule[0] for rule in braced], "RHS": [rule[1] for rule in braced]})
    as_in_r = [tmp_path / f"{number}.csv" for number in range(3)]
    for file, separator in zip(as_in_r, ", ;", strict=True):
        texts.to_csv(file, sep=separator, quoting=csv.QUOTE_NONNUMERIC, index_label=False)
    files = [tmp_path / "mlxtend.csv", str(tmp_path / "arules.csv"), *as_in_r]
    for given in (frame(*rules), *files, in_columns, list(texts.rules), "numpy"):
        pd.testing.assert_frame_equal(db.judge("sales", rules=given), expected)


def test_a_rule_that_cannot_be_tested_says_why(grocer, caplog):
    rules = [(["Caviar"], "1"), (["tea"], "1"), ([], "1"), (["Pasta"], "1"), ("1", ["shelf=dry"]), ("67", "1")]
    shelves = pd.DataFrame({"sku": list("123456789"), "shelf": ["dry"] + ["wet"] * 8})
    found = basket.connect(grocer).judge("sales", rules=frame(*rules), hierarchy=shelves)
    faults = ["unknown item", "ambiguous item", "no left side", "redundant", "redundant", "never together"]
    assert list(found.verdict) == faults
    assert list(found.lhs[:3]) == [["Caviar"], ["tea"], []]
    assert found[COUNTS][:5].isna().all(axis=None)
    assert list(found.lhs_count[5:]) == [0]
    assert 'are in no basket are not tested: "Caviar"' in caplog.text


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"lhs": "pastta", "rhs": "2"}, 'No basket has an item "pastta". Did you mean "Pasta"'),
        ({"lhs": "Tea", "rhs": "2"}, 'could be any of the items "[45]", "[45]"'),
        ({"lhs": "1"}, "Pass one rule with"),
        ({"rules": frame(("x", "y"))}, "or any other that the rules name"),
        ({"rules": frame(("1", ""))}, "Row 1 .* has no right side"),
        ({"rules": frame()}, "has no rows"),
        ({"rules": frame(("123456789abc", "d"))}, "has 13 items; the limit is 12"),
        ({"rules": frame(("1234", "7"))}, "more than 20 itemsets"),
        ({"rules": frame(*[("1", "2")] * 4)}, "more than 3 rows"),
        ({"rules": pd.DataFrame({"a": [1]})}, 'needs the columns .* Its columns are "a"'),
        ({"rules": pd.DataFrame({"rules": ["{1} => {2}", "1"]})}, "Row 2 .* is no rule"),
        ({"rules": "absent.csv"}, '"absent.csv" cannot be read'),
        ({"rules": "absent"}, 'no table "absent"'),
        ({"table": None, "lhs": "1", "rhs": "2"}, "Name the order lines"),
    ],
)
def test_bad_input_names_its_cause(grocer, monkeypatch, flags, message):
    monkeypatch.setattr(counting, "MOST_ITEMSETS", 20)
    monkeypatch.setattr(tables, "MOST_RULES", 3)
    with pytest.raises(InputError, match=message):
        basket.connect(grocer).judge(**{"table": "sales"} | flags)


def test_the_command_prints_the_verdict_and_its_meaning(grocer, tmp_path, capsys):
    file = str(tmp_path / "shop.duckdb")
    with duckdb.connect(file) as connection:
        connection.from_df(grocer.table("sales").df()).create("sales")
    hunch = ["judge", file, "--table", "sales", "--lhs", "Pasta", "--lhs", "7", "--rhs", "2"]
    assert main(hunch) == 0
    printed = capsys.readouterr()
    assert "Pasta + 7" in printed.out
    assert "no better than a shorter rule" in printed.out
    assert "stricter correction of basket mine" in printed.err
    assert main([*hunch, "--format", "csv"]) == 0
    assert [row["verdict"] for row in csv.DictReader(io.StringIO(capsys.readouterr().out))] == ["unproven"]
