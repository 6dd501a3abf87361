"""One suite for all engines. DuckDB's results, which the other folders check, are the oracle for the rest.

A run on Spark is slow however small, so one run covers as many templates as it can. test_spark.py has its brute force.
"""

import random

import duckdb
import pandas as pd
import pyarrow as pa
import pytest

import basket
from basket.mining import apriori
from basket.runs.kinds import REVIEW
from benchmarks.review_data import shop
from tests.db.small_shop import lines
from tests.engines.places import assert_brute_force, assert_same, lines_of, odd_baskets

RULE_VIEWS = ["items", "itemsets", "rules", "top_rules", "rule_measures"]


def on(*names):
    return pytest.mark.parametrize("place", names, indirect=True)


@pytest.fixture
def both(place, duck, shop_tables):
    for one in (place, duck):
        for name, rows in shop_tables.items():
            one.put(name, rows)
    return place, duck


def assert_same_views(both, names):
    for name in names:
        expected = both[1].view(name)
        assert len(expected), name
        assert_same(both[0].view(name), expected, name)


@on("duck", "postgres", "streamed", "sqlite", "mariadb")
@pytest.mark.parametrize(("pairs", "bitmaps"), [("bitmaps", "global"), ("split", "projected")])
def test_itemsets_and_rules_are_those_of_brute_force(place, monkeypatch, pairs, bitmaps):
    monkeypatch.setattr("basket.mining.bitmaps.ENTRIES_PER_PART", 1_000)
    monkeypatch.setattr(apriori, "MANY_TRIPLES", 10)
    place.put("sales", lines_of(odd_baskets()))
    run = place.mine(min_count=30, min_confidence=0.6, max_rhs=2, pairs=pairs, bitmaps=bitmaps, examine="none")
    assert [level["counted_by"] for level in run.summary["levels"][1:3]] == [pairs, bitmaps]
    assert_brute_force(place, odd_baskets(), 30, 0.6, max_rhs=2)


@pytest.mark.parametrize(
    ("place", "file", "min_count", "figures"),
    [
        ("postgres", "groceries/lines.csv", 10, (13_492, 5_668)),
        ("postgres", "online_retail.csv.gz", 200, (2_028, 920)),
        ("spark", "groceries/lines.csv", 10, (13_492, 5_668)),
    ],
    indirect=["place"],
)
def test_public_data_gives_identical_itemsets_counts_and_rule_ids(place, duck, shared_data, file, min_count, figures):
    duck.db.load(shared_data / file, "sales")
    place.put("sales", duck.target.table("sales").to_arrow_table())
    for one in (place, duck):
        summary = one.mine(min_count=min_count, min_confidence=0.5).summary
        assert (summary["itemsets"], summary["rules"]) == figures
    assert_same_views((place, duck), ["items", "itemsets", "rules", "rule_measures"])


@on("postgres", "spark", "streamed", "sqlite", "mariadb", "clickhouse")
def test_categories_attributes_money_and_substitutes(both):
    flags = {
        "hierarchy": "shelves",
        "products": "shelves",
        "attribute": ["weekday"],
        "exclude": ["*101"],
        "fold_case": True,
    }
    found, expected = (one.mine(min_support=0.02, max_length=3, substitutes=True, **flags).summary for one in both)
    for figure in ("lines", "left_out", "verdicts", "substitutes"):
        assert found[figure] == expected[figure]
    assert found["money"] == pytest.approx(expected["money"])
    assert_same_views(
        both, [*RULE_VIEWS, "item_categories", "explained_rules", "rule_items", "rule_improvements", "itemset_kinds"]
    )
    assert_same_views(both, ["item_scores"])
    found, expected = (one.db.rules(across="category", item="p1*") for one in both)
    assert len(expected)
    assert_same(found, expected, ordered=True)


@on("postgres", "spark", "streamed", "sqlite")
def test_given_rules(place, duck):
    rules = ["{A} => {B}", "{a,c} => {Z,b}", "{A,á} => {B}", "{} => {a}", "{it's} => {a}", "{A,B,a,b,c,á} => {Z}"]
    for one in (place, duck):
        one.put("sales", pa.Table.from_pandas(lines(), preserve_index=False))
        one.put("given", pa.table({"rules": rules}))
    found, expected = (one.db.judge("sales", rules="given", store="town", **one.flags) for one in (place, duck))
    assert {"top", "unproven", "unknown item"} <= set(expected.verdict)
    assert_same(found, expected, ordered=True)


@on("postgres", "spark", "streamed")
def test_review(place, duck, monkeypatch):
    if place.results:  # Spark pays for each statement, and test_given_rules covers the tests per customer
        monkeypatch.setattr("basket.review.command.find_covariates", lambda *_: None)
    sales, products = shop(0, families=2, products=8, customers=120)
    pesto = sales[sales.product_id.str.match(r"S\d")].iloc[::12].assign(amount=0.1)
    herbs = [products.head(1).assign(product_id=code, product_name=code) for code in ("pesto", "basil")]
    tables = {
        "sales": pd.concat([sales, *(pesto.assign(product_id=code) for code in ("pesto", "nuts", "basil"))]),
        "products": pd.concat([products, *herbs]),
        "promotions": pd.DataFrame({"product_id": "S2", "date": sales.order_date.unique()[:90]}),
    }
    for one in (place, duck):
        for name, rows in tables.items():
            one.put(name, pa.Table.from_pandas(rows, preserve_index=False))
        one.db.review(["sauce", "Tea no*"], "sales", fee="none", **one.flags)
        if not place.results:  # the second adds the statements on earlier results, and a column as the level
            one.db.review(None, "sales", level="brand", promotions="none", **one.flags)
    assert {"nuts", "basil"} & set(duck.view("assortment").complement)
    assert not duck.view("switching").query("item == 'pesto' and to_item == 'basil'").can_replace.iloc[0]
    assert_same_views((place, duck), REVIEW.views)
    assert_same(*(one.db.review_run().tree("Sauce") for one in (place, duck)), ordered=True)


@on("postgres", "spark", "sqlite")
def test_groups_and_what_changed(place, duck):
    draw, rows = random.Random(5), []
    for number in range(2_000):
        town, items = ("north", "South")[number % 2], set(draw.sample("abcdefgh", draw.randint(1, 3)))
        items |= {"z"} if ("a" if town == "north" else "b") in items else set()
        rows += [{"basket_id": number, "item": item, "town": town} for item in items]
    flags = {"min_count": 100, "max_length": 2, "examine": "none"}
    for one in (place, duck):
        one.put("sales", pa.Table.from_pylist(rows))
        one.mine(where="town = 'north'", **flags)
        one.mine(by="town", **flags | {"min_count": 300, "group_min_count": 100})
    assert_same_views((place, duck), ["group_rules", "group_differences", "rule_changes"])
    assert_same(place.db.diff(limit=5), duck.db.diff(limit=5), ordered=True)


@on("postgres", "sqlite")
@pytest.mark.parametrize(
    "flags",
    [
        {},
        {"top_k": 40},
        {"min_count": 15, "rhs": ["P102"], "min_confidence": 0.05},
        {"min_count": 15, "lhs": ["P102", "P103"], "max_rhs": 2, "min_confidence": 0.01},
    ],
    ids=str,
)
def test_steered_searches(both, flags):
    for one in both:
        one.mine(**flags)
    assert_same_views(both, ["itemsets", "rules", "rule_measures"])


@on("postgres", "spark", "streamed", "sqlite", "mariadb")
def test_segments(both):
    for one in both:
        one.db.segment("sales", k=3, where="store <> 'Station'", **one.flags)
        one.db.assign(query="SELECT * FROM sales", update=True, **one.flags)
    assert_same_views(both, ["segments", "segment_features", "segment_traits", "segment_moves", "segment_scores"])


@on("postgres", "spark", "sqlite")
def test_recommendations_in_bulk_and_the_baskets_of_a_rule(both, tmp_path):
    for one in both:
        one.mine(min_count=15, max_length=3, min_confidence=0.05, examine="none", price="none")
    found, expected = (one.db.recommend(customers=True, limit=3).astype({"customer_id": str}) for one in both)
    assert set(expected.source) >= {"similar_baskets"}
    assert_same(found, expected)
    rule = both[1].db.rules(all=True, limit=1).rule_id[0]
    assert_same(*(one.db.baskets(rule).astype({"order_id": str}) for one in both))


@on("postgres", "spark", "sqlite")
def test_evaluation(both):
    found, expected = (one.db.evaluate("sales", min_count=15, max_length=2).summary for one in both)
    assert found.pop("offers") == [pytest.approx(offer) for offer in expected.pop("offers")]
    assert found == pytest.approx(expected)
    assert_same_views(both, ["evaluated_rules"])


@on("duck", "postgres", "spark")
def test_results_become_a_table_but_never_replace_the_lines(place):
    place.put("sales", lines_of([["a", "b"]] * 3))
    place.mine(min_count=2, examine="none")
    place.db.export(into="shop_rules", replace=True)
    with pytest.raises(basket.InputError, match="exists already"):
        place.db.export(into="shop_rules")
    with pytest.raises(basket.InputError, match="data behind them"):
        place.db.export(into="SALES", replace=True)
    assert place.db.export(into="shop_rules", where="lhs[1] = 'a'", replace=True).rows == 1
    query = "SELECT lhs, rhs, count FROM shop_rules"
    rows = place.target.sql(query).collect() if place.results else place.db.sql(query).itertuples(index=False)
    assert [tuple(row) for row in rows] == [(["a"], ["b"], 3)]


@on("duck", "postgres", "spark", "sqlite", "mariadb")
@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"table": "sale"}, 'no table "sale". Did you mean "sales"'),
        ({"where": "colour = 1"}, "colour"),
        ({"table": None, "query": "DELETE FROM sales"}, "may only read"),
        ({"quantity": "item"}, "not a number"),
    ],
    ids=str,
)
def test_mistakes_get_a_message(place, flags, message):
    place.put("sales", lines_of([["a", "b"]]))
    with pytest.raises(basket.InputError, match=message):
        place.mine(**{"item": "item"} | flags)


@on("postgres", "spark", "sqlite")
def test_runs_that_find_nothing_or_too_much(place):
    place.put("sales", lines_of([list("abcdefghijklmn")] * 3 + [["z"]]))
    with pytest.raises(basket.InputError, match="no lines"):
        place.mine(where="item = 'none'")
    with pytest.raises(basket.SearchTooLargeError) as refusal:
        place.mine(min_count=2, max_itemsets=500)
    assert refusal.value.min_count == 4


@on("postgres", "spark", "streamed", "mariadb")
def test_a_key_of_two_columns_an_item_map_and_a_feature_table(place, duck):
    rows = [(store, receipt, code) for store in "xy" for receipt in (1, 2) for code in (7.0, 8.5, 9.0, None)]
    people = {
        "id": [f"p{n}" for n in range(40)],
        "age": [n % 2 * 30 + n / 10 for n in range(40)],
        "town": list("aB") * 20,
    }
    for one in (place, duck):
        one.put("sales", pa.table(list(zip(*rows, strict=True)), names=["store", "receipt", "sku"]))
        one.put("successors", pa.table({"former": ["9"], "current_code": ["7"]}))
        one.put("people", pa.table(people))
        with pytest.raises(basket.InputError, match='"receipt" 1 occurs with several values of "store"'):
            one.mine()
        one.mine(basket=["store", "receipt"], item_map="successors", min_count=4, examine="none")
        one.db.segment("people", id="id", k=2, **one.flags)
    assert_brute_force(place, [["7", "8.5"]] * 4, 4, 0.25)
    assert_same_views((place, duck), ["segments", "segment_traits"])


@on("postgres")
@pytest.mark.parametrize("ending", ["csv", "parquet", "pmml"])
def test_files_from_a_server_are_those_from_duckdb(both, tmp_path, ending):
    files = [tmp_path / f"{name}.{ending}" for name in ("found", "expected")]
    for one, file in zip(both, files, strict=True):
        one.mine(min_count=15, examine="none")
        one.db.export(file)
    if ending == "pmml":
        assert files[0].read_text().partition("</Header>")[2] == files[1].read_text().partition("</Header>")[2]
    else:
        assert_same(*(duckdb.sql(f"FROM '{file}'").df() for file in files), ordered=True)
