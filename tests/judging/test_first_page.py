"""The order of the short list, and the ways to narrow it."""

import random
from collections import Counter
from itertools import combinations

import duckdb
import pyarrow as pa
import pytest

import basket
from basket.errors import InputError

FLAVOURS = [f"yoghurt {number}" for number in range(6)]
SHELVES = {
    **dict.fromkeys(FLAVOURS, ("yoghurt", "dairy")),
    **dict.fromkeys(["penne", "fusilli"], ("pasta", "dry")),
    **dict.fromkeys(["pesto", "ragu"], ("sauce", "dry")),
    "rye bread": ("bread", "bakery"),
    "Bread roll": ("bread", "bakery"),
    "butter": ("fats", "dairy"),
    "4*4": ("beer", "drinks"),
    "4x4": ("beer", "drinks"),
    "100%_juice": ("juice", "drinks"),
}
# What is bought together, and in how many baskets. The weakest pair is a finding of its own.
HABITS = [
    *((pair, 200 if pair[0][-1] + pair[1][-1] in ("01", "23", "45") else 150) for pair in combinations(FLAVOURS, 2)),
    (("penne", "pesto"), 120),
    (("fusilli", "ragu"), 100),
    (("penne", "ragu"), 80),
    (("rye bread", "butter"), 25),
]


@pytest.fixture(scope="module")
def grocer():
    draw = random.Random(3)
    baskets = [pair for pair, count in HABITS for _ in range(count)]
    baskets += [(draw.choice(list(SHELVES)), f"other {draw.randrange(900)}") for _ in range(600)]
    baskets += [(f"other {draw.randrange(900)}", f"more {draw.randrange(900)}") for _ in range(30_000)]
    lines = pa.Table.from_pylist([{"order_id": n, "sku": sku} for n, items in enumerate(baskets) for sku in items])
    goods = pa.Table.from_pylist([{"sku": s, "category": c, "department": d} for s, (c, d) in SHELVES.items()])
    with duckdb.connect() as connection:
        connection.from_arrow(lines).create("sales")
        connection.from_arrow(goods).create("goods")
        db = basket.connect(connection)
        flags = {"min_count": 15, "min_confidence": 0.1}
        db.mine("sales", name="bare", products="none", **flags)
        db.mine("sales", name="placed", products="goods", **flags)
        yield db


def pairs(rules):
    return [frozenset(lhs + rhs) for lhs, rhs in zip(rules.lhs, rules.rhs, strict=True)]


@pytest.mark.parametrize("name", ["bare", "placed"])
def test_each_finding_comes_before_any_variation(grocer, name):
    rules = grocer.rules(name=name)
    assert set(pairs(rules)) == {frozenset(pair) for pair, _ in HABITS}
    assert list(rules["rank"]) == list(range(1, len(HABITS) + 1))
    topics = [sorted(SHELVES[item][0] for item in pair) for pair in pairs(rules)]
    assert topics[:2] == [["pasta", "sauce"], ["bread", "fats"]]
    assert list(rules.relation) == ["complement"] * 4 + ["variant"] * 15
    assert rules.extra_baskets[0] == rules.extra_baskets[:4].max()
    by_evidence = grocer.rules(name=name, sort="evidence")
    assert by_evidence.evidence.is_monotonic_decreasing
    assert pairs(by_evidence).index({"rye bread", "butter"}) > 2


@pytest.mark.parametrize("every", [False, True])
@pytest.mark.parametrize(("column", "depth"), [("category", 0), ("Department", 1)])
def test_across_lists_the_rules_whose_sides_differ(grocer, column, depth, every):
    everything = pairs(grocer.rules(name="placed", all=every))
    expected = [pair for pair in everything if len({SHELVES[item][depth] for item in pair}) == 2]
    assert pairs(grocer.rules(name="placed", all=every, across=column)) == expected != []


def test_across_needs_a_category(grocer):
    with pytest.raises(InputError, match='Did you mean "department"'):
        grocer.rules(name="placed", across="departmnt")
    with pytest.raises(InputError, match="--products or --hierarchy"):
        grocer.rules(name="bare", across="department")


def test_across_knows_the_categories_of_categories(grocer):
    grocer.mine("sales", name="tree", hierarchy="goods", min_count=15, min_confidence=0.1, max_length=2)
    found = set(pairs(grocer.rules(name="tree", all=True, across="department")))
    assert {"category=bread", "department=dairy"} in found
    assert {"category=pasta", "pesto"} in set(pairs(grocer.rules(name="tree", all=True))) - found


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("*BREAD*", {"rye bread", "Bread roll"}),
        ("bread*", {"Bread roll"}),
        ("4*4", {"4*4"}),
        ("4*", {"4*4", "4x4"}),
        ("*%_*", {"100%_juice"}),
        ("p*e", {"penne"}),
    ],
)
def test_a_pattern_names_the_same_items_in_mining_and_in_reading(grocer, pattern, expected):
    table = pa.table(
        {"order_id": [n for n in range(len(SHELVES)) for _ in "12"], "sku": [s for sku in SHELVES for s in (sku, "z")]}
    )
    flags = {"name": "tiny", "min_count": 1, "min_confidence": 0, "examine": "none", "products": "none"}
    grocer.mine(table, lhs=pattern, **flags)
    assert {lhs for (lhs,) in grocer.rules(name="tiny", all=True).lhs} == expected
    grocer.mine(table, **flags)
    assert set().union(*pairs(grocer.rules(name="tiny", all=True, item=pattern))) == expected | {"z"}


def test_patterns_match_labels_and_categories(grocer):
    rows = [
        (1, "1", "White loaf"),
        (1, "3", "Jam"),
        (2, "2", "White loaf"),
        (2, "3", "Jam"),
        (3, "4", "Tea"),
        (3, "3", "Jam"),
    ]
    table = pa.table(list(zip(*rows, strict=True)), names=["order_id", "sku", "description"])
    flags = {"name": "tiny", "min_count": 1, "min_confidence": 0, "examine": "none", "products": "none"}
    grocer.mine(table, rhs="*loaf", **flags)
    assert sorted(grocer.rules(name="tiny", all=True).rhs) == [["1"], ["2"]]
    shelves = pa.table({"sku": list("1234"), "category": ["bread", "bread", "spreads", "drinks"]})
    grocer.mine(table, exclude="br*", hierarchy=shelves, **flags)
    assert set().union(*pairs(grocer.rules(name="tiny", all=True))) == {"3", "4", "category=spreads", "category=drinks"}
    with pytest.raises(InputError, match=r'no basket has an item "\*categ\*"'):
        grocer.mine(table, exclude="*categ*", hierarchy=shelves, **flags)
    with pytest.raises(InputError, match=r'has no item "\*cake\*"'):
        grocer.rules(name="tiny", item="*cake*")


def test_open_revenue_does_not_lead_with_a_pair_that_is_barely_linked(shop):
    baskets = [["bread", "cola"]] * 5_800 + [["bread"], ["cola"]] * 4_200 + [[]] * 5_500
    baskets += [["gin", "tonic"]] * 100 + [["gin"], ["tonic"]] * 100
    baskets = [[*items, *(f"other {(n + k * 331) % 997}" for k in range(12))][:12] for n, items in enumerate(baskets)]
    rows = [(n, sku, 10.0 if sku in ("gin", "tonic") else 1.0) for n, items in enumerate(baskets) for sku in items]
    table = pa.table(list(zip(*rows, strict=True)), names=["order_id", "sku", "amount"])
    shop.mine(table, min_count=90, max_length=2, exclude="other*")
    strong, weak = shop.read("rules", sort="open_revenue")
    assert (strong["lhs"], strong["open_revenue"]) == (["gin"], 1_000)
    assert weak["adjusted_lift"] < 1.25
    assert weak["open_revenue"] == pytest.approx(4_200 * (weak["adjusted_lift"] - 1))
    assert shop.read("rules", sort="open_revenue", all=True)[0]["rule_id"] == strong["rule_id"]


@pytest.mark.slow
def test_no_item_fills_the_first_page_of_online_retail(shared_data):
    with basket.connect() as db:
        db.load(shared_data / "online_retail.csv.gz", "sales")
        db.mine("sales")
        page = pairs(db.rules(limit=20))
    assert len(page) == 20
    assert max(Counter(item for items in page for item in items).values()) <= 2


@pytest.mark.slow
def test_the_first_page_of_a_supermarket_spans_its_categories(shared_data):
    with basket.connect() as db:
        for table in ("sales", "products"):
            db.load(shared_data / "journey" / f"{table}.parquet", table)
        db.mine("sales")
        category = dict(db.sql("SELECT product_id, product_category FROM products").itertuples(index=False))
        page = [frozenset(category[item] for item in items) for items in pairs(db.rules(limit=20))]
    assert len(set(page)) >= 18
    assert sum(len(categories) > 1 for categories in page) >= 8
