"""What a rule adds, against pandas and against what was planted."""

from datetime import date, timedelta

import duckdb
import numpy as np
import pandas as pd
import pytest

import basket
from basket.errors import InputError
from basket.judging import per_customer
from basket.judging.variants import marks_of
from benchmarks.judging_data import as_lines, independent, planted

MONDAY = date(2024, 1, 1)
PAIRS = {"min_count": 60, "min_confidence": 0.2, "max_length": 2}


def rule(shop, lhs, rhs):
    return shop.rules("rule_measures")[frozenset([lhs]), frozenset([rhs])]


@pytest.fixture(scope="module")
def visits():
    """A row is a basket. Pasta adds sauce. A fifth of the customers buy beer and cigars, on any of their trips."""
    rng = np.random.default_rng(5)
    baskets = planted(independent(2, 6_000, 16), ["i6"], "i11", 0.5, 1)
    customers = rng.integers(400, size=len(baskets))
    for items, customer in zip(baskets, customers, strict=True):
        items |= {item for item in ("beer", "cigars") if customer % 5 == 0 and rng.random() < 0.5}
    frame = pd.DataFrame({"items": baskets, "customer": customers, "store": rng.integers(3, size=len(baskets))})
    frame["size"] = frame["items"].map(len)
    return frame[frame["size"] <= 10].reset_index(drop=True)  # so that each size is a stratum


def lines_of(visits, customers=None):
    customers = visits.customer if customers is None else customers
    return as_lines(list(visits["items"]), customer_id=customers, store=visits.store, price=[2.5] * len(visits))


def estimate(visits, lhs, rhs):
    """The usual count and its standard error, as docs/judging.md states them."""
    frame = visits.assign(left=[lhs in b for b in visits["items"]], right=[rhs in b for b in visits["items"]])
    frame["rate"] = frame.groupby("size").right.transform("mean")
    stores = frame[frame.rate > 0].groupby("store").agg(n=("rate", "size"), o=("right", "sum"), e=("rate", "sum"))
    factor = frame.store.map((stores.o + 1) / (stores.e + 1))
    odds = factor * frame.store.map((stores.n - stores.e + 1) / (stores.n - stores.o + 1))
    frame["chance"] = np.minimum(1, frame.rate * np.maximum(factor, odds / (1 - frame.rate + frame.rate * odds)))
    room = 1 - 1 / frame["size"]
    frame["beside"] = frame.chance * room / (1 - frame.chance * (1 - room))
    own = frame[frame.left].groupby("customer").agg(n=("left", "size"), o=("right", "sum"), e=("beside", "sum"))
    other = frame[~frame.left].groupby("customer")[["right", "chance"]].sum().reindex(own.index, fill_value=0)
    weight = own.e / (other.chance + 1)
    one = (weight**2 * other.chance).sum() / (weight * other.chance).sum()
    elsewhere = frame.right[~frame.left].sum() + 1
    prior = elsewhere / (frame.right.sum() - frame.chance[frame.left].sum() + 1)
    pooled = (weight * other.chance).sum() + one
    taste = ((weight * other.right).sum() + one * prior) / pooled
    usual = np.minimum(own.n, weight * (other.right + taste))
    terms = own.o - usual - weight.sum() / pooled * weight * (other.right - taste * other.chance)
    spread = (terms**2).sum() - (own.o - usual).sum() ** 2 / len(own) + usual.sum() ** 2 / elsewhere
    return usual.sum(), spread**0.5


def test_the_figures_are_those_of_pandas(shop, visits):
    shop.mine(lines_of(visits), **PAIRS)
    for lhs, rhs in (("i6", "i11"), ("i11", "i6"), ("beer", "cigars")):
        found, (usual, error) = rule(shop, lhs, rhs), estimate(visits, lhs, rhs)
        extra = found["count"] - usual
        names = ("controlled_lift", "extra_baskets", "extra_revenue", "extra_revenue_low", "extra_revenue_high")
        money = 2.5 * (extra + 1.96 * error * np.array([0, -1, 1]))
        assert [found[name] for name in names] == pytest.approx([found["count"] / usual, extra, *money], abs=0.01)
    shared = rule(shop, "beer", "cigars")
    assert shared["verdict"] == "same shoppers"
    assert shared["adjusted_lift"] > 2 > 1.2 > shared["controlled_lift"]
    assert [set(row["lhs"] + row["rhs"]) for row in shop.view("top_rules")] == [{"i6", "i11"}]


def test_without_customers_the_extra_baskets_are_the_planted_ones(shop):
    before = independent(3, 6_000, 40)
    after = planted(before, ["i3"], "i20", 0.6, 1)
    shop.mine(after, **PAIRS)
    added = sum(one != other for one, other in zip(before, after, strict=True))
    assert rule(shop, "i3", "i20")["extra_baskets"] == pytest.approx(added, rel=0.1)


def test_a_sample_of_the_customers_gives_nearly_the_same(shop, visits, monkeypatch):
    shop.mine(lines_of(visits), **PAIRS)
    whole = rule(shop, "i6", "i11")
    for limit, value in (("MOST_BASKETS", 300), ("LEAST_HITS", 100), ("LEAST_CUSTOMERS", 100)):
        monkeypatch.setattr(per_customer, limit, value)
    shop.mine(lines_of(visits), **PAIRS)
    part = rule(shop, "i6", "i11")
    assert whole["extra_baskets"] != part["extra_baskets"] == pytest.approx(whole["extra_baskets"], rel=0.15)
    assert part["extra_revenue_low"] < whole["extra_revenue"] < part["extra_revenue_high"]
    assert (part["customers"], part["revenue"]) == (whole["customers"], whole["revenue"])


def test_some_baskets_stand_in_for_those_of_customers_who_never_bought_the_right_side(shop, visits, monkeypatch):
    monkeypatch.setattr(per_customer, "MOST_TERMS", 0)
    monkeypatch.setattr(per_customer, "ENOUGH_VISITS", 2)
    lines = lines_of(visits)
    shop.mine(lines, **PAIRS)
    thinned = rule(shop, "i6", "i11")
    monkeypatch.undo()
    shop.mine(lines, **PAIRS)
    whole = rule(shop, "i6", "i11")
    assert whole["extra_baskets"] != thinned["extra_baskets"] == pytest.approx(whole["extra_baskets"], abs=0.5)
    assert whole["verdict"] == thinned["verdict"]


def test_comparing_in_parts_changes_nothing(shop, visits, monkeypatch, tmp_path):
    def figures(script):
        shop.mine(lines_of(visits), **PAIRS, examine="all", show_sql=script)
        rules = shop.rules("rule_measures")
        return {sides: (row["verdict"], round(row["extra_baskets"], 4)) for sides, row in rules.items()}

    whole = figures(tmp_path / "whole.sql")
    monkeypatch.setattr(per_customer, "TERMS_PER_PART", 1)
    assert figures(tmp_path / "parts.sql") == whole
    assert (tmp_path / "parts.sql").read_text().count("A model lies in one part") > 1
    monkeypatch.setattr(per_customer, "INDEXES_PER_BATCH", 100)
    assert figures(tmp_path / "batches.sql") == whole
    assert (tmp_path / "batches.sql").read_text().count("A row is a model that some comparison needs") > 1


def test_goods_that_only_guests_buy_are_no_rule(shop):
    rng, baskets = np.random.default_rng(3), independent(4, 4_000, 16)
    customers = [None if rng.random() < 0.2 else f"c{rng.integers(200)}" for _ in baskets]
    for items, customer in zip(baskets, customers, strict=True):
        items |= {item for item in ("card", "ribbon") if customer is None and rng.random() < 0.5}
    shop.mine(as_lines(baskets, customer_id=customers), **PAIRS)
    found = rule(shop, "card", "ribbon")
    assert found["adjusted_lift"] > 2 > 1.3 > found["controlled_lift"]
    assert shop.view("top_rules") == []


def test_only_known_customers_count_and_the_run_says_that_few_come_back(shop, visits, caplog):
    known = [f"c{number}" if number % 10 == 0 else None for number in range(len(visits))]
    notices = shop.mine(lines_of(visits, known), **PAIRS).summary["notices"]
    buyers = [customer for customer, items in zip(known, visits["items"], strict=True) if {"i6", "i11"} <= items]
    assert rule(shop, "i6", "i11")["customers"] == len(set(buyers) - {None})
    assert notices[-1].startswith("Few customers come back") and notices[-1] in caplog.messages


def promoted_shop():
    """Crisps and wine are promoted together in some weeks of stores 0 to 3. The table knows nothing of store 4."""
    rng, baskets = np.random.default_rng(2), planted(independent(1, 8_000, 14), ["i5"], "i9", 0.6, 1)
    store, week = rng.integers(5, size=len(baskets)), rng.integers(20, size=len(baskets))
    is_on = ((store + week) % 4 == 0) & (store < 4)
    for items, on in zip(baskets, is_on, strict=True):
        items |= {item for item in ("crisps", "wine") if rng.random() < (0.5 if on else 0.03)}
    days = [MONDAY + timedelta(days=int(day)) for day in 7 * week + rng.integers(7, size=len(week))]
    customers = rng.integers(900, size=len(week))
    sales = as_lines(baskets, store=store, week=week + 1, date=days, customer_id=customers, price=[2.0] * len(week))
    rows = [
        (item, at, number + 1, MONDAY + timedelta(weeks=number), MONDAY + timedelta(weeks=number, days=6))
        for item in ("crisps", "wine")
        for at in range(4)
        for number in range(20)
        if (at + number) % 4 == 0
    ]
    both = np.array([{"crisps", "wine"} <= items for items in baskets])
    promotions = pd.DataFrame(rows, columns=["item", "store", "week", "start_date", "end_date"])
    return sales, promotions, is_on[both & (store < 4)].mean()


@pytest.fixture(scope="module")
def promoted():
    return promoted_shop()


def database(sales, **tables):
    connection = duckdb.connect()
    connection.from_arrow(sales).create("sales")
    for name, rows in tables.items():
        connection.from_df(rows).create(name)
    return basket.connect(connection)


@pytest.mark.parametrize(
    ("dropped", "of_lines"),
    [
        (["start_date", "end_date"], []),
        pytest.param(["week"], [], marks=pytest.mark.slow),
        pytest.param(["start_date", "end_date"], ["week"], marks=pytest.mark.slow),
    ],
    ids=["weeks", "dates", "calendar weeks"],
)
def test_a_joint_promotion_is_no_rule(promoted, dropped, of_lines):
    sales, promotions, share = promoted
    db = database(sales.drop_columns(of_lines), promotions=promotions.drop(columns=dropped))
    assert db.mine("sales", **PAIRS).summary["controlled"]["promotion"] == "promotions"
    assert [set(row.lhs + row.rhs) for row in db.rules().itertuples()] == [{"i5", "i9"}]
    (found,) = db.judge(lhs="crisps", rhs="wine").itertuples()
    assert (found.verdict, found.promoted_share) == ("promotion", pytest.approx(share))
    assert 0.8 < found.controlled_lift < 1.1 < 2 < found.adjusted_lift
    assert list(db.judge(lhs="crisps", rhs="wine", promotions="none").verdict) == ["top"]


def test_the_stores_that_the_promotions_cover_speak_for_the_rest(promoted, caplog):
    sales, promotions, _ = promoted
    # Cheese is promoted with the crisps, and sells with them at any time too.
    lines, rng = sales.to_pandas(), np.random.default_rng(1)
    heads = lines.drop_duplicates("basket_id")
    is_on = ((heads.store + heads.week - 1) % 4 == 0) & (heads.store < 4)
    has_crisps = heads.basket_id.isin(lines.basket_id[lines["item"] == "crisps"])
    cheese = heads[rng.random(len(heads)) < np.where(is_on, 0.4, 0.03) + 0.3 * has_crisps].assign(item="cheese")
    promotions = pd.concat([promotions, promotions[promotions["item"] == "wine"].assign(item="cheese")])
    db = database(
        sales.from_pandas(pd.concat([lines, cheese]), preserve_index=False), promotions=promotions.query("store < 1")
    )
    summary, covered = db.mine("sales", **PAIRS).summary, (heads.store < 1).sum()
    assert summary["baskets_covered_by_promotions"] == covered
    assert f"The promotions cover {covered:,} of {len(heads):,} baskets" in summary["notices"][-1]
    assert summary["notices"][-1] in caplog.text
    verdicts = {(*row.lhs, *row.rhs): row.verdict for row in db.rules(all=True).itertuples()}
    assert verdicts["crisps", "wine"] == verdicts["wine", "crisps"] == "promotion"
    assert {verdicts["crisps", "cheese"], verdicts["cheese", "crisps"]} == {"top", "mirror"}


def test_a_table_of_promotions_that_does_not_fit(promoted, caplog):
    sales, promotions, _ = promoted
    db = database(sales.slice(0, 500), promos=promotions.assign(item="other"), notes=promotions[["item", "store"]])
    assert "promotion" not in db.mine("sales", min_count=100).summary["controlled"]
    assert '"promos" is not used for promotions' in caplog.text
    with pytest.raises(InputError, match="has no row for an item"):
        db.mine("sales", promotions="promos")
    with pytest.raises(InputError, match="a week or dates"):
        db.mine("sales", promotions="notes")


@pytest.mark.parametrize(
    ("one", "other", "are_variants"),
    [
        ("Strawberry yoghurt 150g", "Apricot yoghurt 150g", True),
        ("JUMBO BAG RED RETROSPOT", "JUMBO BAG OWLS", True),
        ("T-shirt - Teal / M", "T-shirt - Sand / L", True),
        ("Cola 330 ml", "Cola Zero 1.5l", True),
        ("JUMBO STORAGE BAG SUKI", "JUMBO BAG OWLS", True),
        ("Hot water bottle with sheep", "Knitted hot water bottle", True),
        ("Hydra Lemon", "Hydra Berry", True),
        ("Coffee filter", "Glass coffee filter holder", False),
        ("Pasta", "Pasta sauce", False),
        ("Hot dog", "Hot dog buns", False),
        ("RED RETROSPOT CUP", "RED RETROSPOT PLATE", False),
        ("Product 12", "Product 31", False),
    ],
)
def test_labels_tell_variants(one, other, are_variants):
    assert bool(marks_of(one) & marks_of(other)) is are_variants


@pytest.mark.parametrize("by_catalogue", [False, True])
def test_complements_lead_and_only_they_are_partners(shop, by_catalogue):
    baskets = planted(planted(independent(1, 3_000, 20), ["i3"], "i4", 0.8, 1), ["i10"], "i12", 0.5, 1)
    lines = as_lines(baskets, price=[1.0] * len(baskets))
    names = {"i3": "fizz", "i4": "fizz"} if by_catalogue else {"i3": "Cola 1l", "i4": "Cherry cola 2l"}
    described = [names.get(item, item) for item in lines["item"].to_pylist()]
    shop.mine(lines.append_column("category" if by_catalogue else "product_name", [described]), **PAIRS)
    first, second = shop.read("rules")
    assert (first["relation"], second["relation"]) == ("complement", "variant")
    assert second["extra_revenue"] > first["extra_revenue"]
    partners = {row["item"]: row["partner_revenue"] for row in shop.view("item_scores", "partners > 0")}
    assert partners == pytest.approx(dict.fromkeys(["i10", "i12"], first["extra_revenue"]))


@pytest.mark.slow
def test_the_proposal_keeps_to_pairs_where_longer_itemsets_would_crowd_them_out(caplog):
    rng = np.random.default_rng(1)
    lines = as_lines([{f"i{item}" for item in rng.choice(110, 25)} for _ in range(3_000)])
    db = database(lines.rename_columns(["basket_id", "category"]))
    flags = {"item": "category", "examine": "none"}
    with caplog.at_level("INFO", "basket"):
        summary = db.mine("sales", **flags).summary
    assert "--max-length 2" in caplog.text
    proposed = set(db.rules(all=True).rule_id)
    db.mine("sales", **flags, **{name: summary[name] for name in ("min_count", "min_confidence", "max_length")})
    assert set(db.rules(all=True).rule_id) == proposed != set()
    for _ in range(2):
        db.mine("sales", **flags, refresh=True)
    assert set(db.rules(all=True).rule_id) == proposed


def test_a_coarse_category_does_not_make_variants(shop):
    lines = as_lines(planted(independent(1, 3_000, 20), ["i3"], "i4", 0.8, 1))
    items = lines["item"].to_pylist()
    lines = lines.append_column("product_name", [[{"i3": "Flour", "i4": "Sugar"}.get(item, item) for item in items]])
    shop.mine(lines.append_column("category", [["Baking" if i in ("i3", "i4") else "Other" for i in items]]), **PAIRS)
    assert [row["relation"] for row in shop.view("top_rules")] == ["complement"]
