"""What users bring: other catalogues, missing columns, launches, and several reviews in turn."""

import json
from datetime import date

import duckdb
import pandas as pd
import pytest

import basket
from basket.cli import main
from basket.review import tree
from benchmarks.review import planted_agreement
from benchmarks.review_data import shop
from tests.review.conftest import session

pytestmark = pytest.mark.slow


def added(sales, code, orders, amount=1.0):
    """A line of a new product in each of these orders."""
    return sales[sales.order_id.isin(orders)].drop_duplicates("order_id").assign(product_id=code, amount=amount)


def listed(products, *codes, category="Sauce"):
    rows = {"product_id": codes, "product_name": codes, "category": category, "department": "Pantry"}
    return pd.concat([products, pd.DataFrame(rows)])


def test_partners_have_the_figures_of_basket_judge(tables):
    days = {"start_date": date(2024, 2, 1), "end_date": date(2024, 4, 1)}
    offers = pd.DataFrame({"product_id": ["Pasta0", "S0", "S1"], **days})
    db = session(*tables, offers=offers)
    found = db.review("Sauce", promotions="offers").partners().set_index("partner").loc["Pasta"]
    expected = db.judge("sales", level="category", lhs="Sauce", rhs="Pasta", promotions="offers").iloc[0]
    figures = ["count", "lift", "controlled_lift", "extra_revenue", "extra_revenue_low", "revenue", "promoted_share"]
    assert list(found[figures]) == pytest.approx(list(expected[figures]))
    assert found.promoted_share > 0


def test_a_rare_partner_is_not_hidden_nor_repeated_by_its_only_type(tables):
    sales, products = tables
    orders = sales[sales.product_id.str.match(r"S\d")].order_id.iloc[::45]
    products = listed(products, "P", category="Parmesan").fillna({"subcategory": "Grated"})
    run = session(pd.concat([sales, added(sales, "P", orders)]), products).review("Sauce")
    assert "Grated" not in set(run.partners().partner)
    assert run.partners().set_index("partner")["count"]["Parmesan"] == len(orders) < 0.01 * run.summary["baskets"]


def test_a_review_keeps_the_others_and_pruning_loses_none(tables):
    db = session(*tables)
    first, second = db.review("Sauce"), db.review(["pasta", "RED"])
    assert set(second.categories().category) == {"Pasta", "Red"}
    db.review("Pasta", where="order_id < 2000")
    db.prune(keep=1)
    reviews = db.sql("FROM mined.category_reviews ORDER BY reviewed_in")
    assert list(zip(reviews.category, reviews.reviewed_in, strict=True)) == [("Sauce", 1), ("Red", 2), ("Pasta", 3)]
    assert not db.sql("FROM mined.switching").duplicated(["category", "item", "to_item"]).any()
    assert len(db.review_run().tree("sauce")) == first.summary["products"]
    with pytest.raises(basket.InputError, match='Did you mean "Sauce"'):
        db.review_run().tree("Sauces")


def test_all_categories_give_what_each_gives_alone(tables, monkeypatch):
    db = session(*tables)
    alone = db.review("Sauce")
    monkeypatch.setattr(tree, "PAIRS_AT_ONCE", 50)
    monkeypatch.setattr("basket.review.partners.ENTRIES_PER_PART", 5_000)
    every = db.review()
    assert sorted(every.summary["reviewed"]) == sorted(set(tables[1].category))
    assert set(every.partners().category) == {"Sauce", "Pasta"}
    assert set(every.tree().category) == {"Sauce"}
    for part in ("categories", "switching", "assortment", "tree"):
        frames = (getattr(run, part)("Sauce").drop(columns=["run_id", "reviewed_in"]) for run in (every, alone))
        pd.testing.assert_frame_equal(*frames)
    assert sorted(db.review(level="DEPARTMENT").summary["reviewed"]) == ["Pantry", "Rest"]


def test_a_review_of_all_drops_what_no_longer_sells_and_a_bare_one_follows_the_last_run(tables):
    db = session(*tables)
    db.review(["Tea", "Red"])
    db.review(table="sales", where="product_id NOT LIKE 'Tea%'")
    assert set(db.sql("FROM mined.assortment").category) == set(tables[1].category) - {"Tea"} | {"Red"}
    db.mine("sales", name="shelves", level="category", examine="none")
    run = db.review("B0", level="brand")
    assert (run.name, run.summary["products"]) == ("shelves", (tables[1].brand == "B0").sum())


def test_in_a_department_products_replace_only_those_of_their_category(tables):
    run = session(*tables).review("pantry")
    category = tables[1].set_index("product_id").category
    switching = run.switching()
    assert set(category[switching.item]) == {"Sauce", "Pasta", "Rice"}
    assert list(category[switching.item]) == list(category[switching.to_item])
    assert not {"Sauce", "Pasta", "Red"} & set(run.partners().partner)


def test_launched_stopped_loyal_and_twin_products_and_complements(tables):
    sales, products = tables
    sauce = sales[sales.product_id.str.match(r"S\d")].sort_values("order_date").drop_duplicates("order_id")
    heavy = sauce[sauce.groupby("customer_id").order_id.transform("size") > 8]
    without = sales[~sales.customer_id.isin(sauce.customer_id)].drop_duplicates("order_id")
    twins = without.sort_values("order_date")
    lonely = heavy.order_id.iloc[3::25]
    new = [
        added(sales, "new", heavy.order_id.tail(12)),
        added(sales, "gone", heavy.order_id.head(12)),
        added(sales, "twin A", twins.order_id, 0.1),
        added(sales, "twin B", twins.order_id, 0.2).assign(order_id=lambda lines: -lines.order_id),
        added(sales, "pesto", lonely, 0.1),
        added(sales, "pine nuts", lonely, 5.0),
        added(sales, "dip", heavy.order_id.iloc[7::25], 0.2),
        added(sales, "crisps", heavy.order_id.iloc[7::25], 0.1),
    ]
    fans = heavy.iloc[::60].assign(product_id="niche", customer_id=lambda lines: "fan " + lines.customer_id)
    new.append(fans.assign(order_id=lambda lines: lines.order_id + 10**6, amount=0.1))
    products = listed(products.drop(columns="subcategory"), "new", "gone", "niche", "twin A", "twin B", "pesto", "dip")
    products = listed(products, "pine nuts", "crisps", category="Snacks")
    found = session(pd.concat([sales, *new]), products).review("Sauce").assortment().set_index("item")
    assert list(found.status[["new", "gone", "pesto"]]) == ["launched", "stopped", "on sale"]
    assert found.is_small[["niche", "twin A", "twin B", "pesto"]].all()
    assert list(found.is_candidate[["new", "gone", "niche", "twin A", "twin B", "pesto", "dip"]]) == [
        0,
        0,
        0,
        1,
        0,
        0,
        1,
    ]
    assert found.complement["dip"] == "crisps"
    assert found.replacement["twin A"] == "twin B" and "gone" not in set(found.replacement)
    assert found.exclusive_buyers["niche"] == found.buyers["niche"]
    assert found.complement["pesto"] == "pine nuts" and found.complement_revenue["pesto"] > 4 * len(lonely)


def test_baskets_alone_give_size_and_partners_and_the_screen_says_what_is_missing(tables, tmp_path, capsys):
    with duckdb.connect(file := tmp_path / "shop.duckdb") as connection:
        connection.from_df(tables[0].merge(tables[1])[["order_id", "product_id", "category"]]).create("lines")
    assert main(["review", str(file), "Sauce"]) == 0
    printed = capsys.readouterr()
    assert "Pasta" in printed.out and "Small sellers" in printed.out and "Missing" in printed.out
    assert "shoppers" not in printed.out
    assert all(flag in printed.err for flag in ("--customer", "--price", "--time"))
    run = basket.connect(file).review_run()
    assert run.partners().extra_revenue.isna().all() and run.partners().extra_baskets[0] > 0
    assert run.switching().empty and run.tree().empty and not run.assortment().is_candidate.any()
    assert run.assortment().buyers.isna().all()


def test_the_screens_a_category_of_one_product_and_a_job(tables, tmp_path, capsys):
    sales, products = tables
    with duckdb.connect(file := tmp_path / "shop.duckdb") as connection:
        connection.from_df(sales).create("sales")
        shelves = products.assign(shelf=products.category.mask(products.product_id == "Tea0", "Chef's \x1b tea"))
        connection.from_df(shelves[["product_id", "shelf"]]).create("shelves")
    flags = ["--hierarchy", "shelves", "--results", str(tmp_path / "results.duckdb")]
    assert main(["review", str(file), "sauce", "Chef's \x1b tea", *flags]) == 0
    out = capsys.readouterr().out
    assert all(
        text in out for text in ("trusted partner", "Candidates to delist: ", "like S", "more products; --limit 0")
    )
    assert max(map(len, out.splitlines())) <= 120
    assert "as it has one product" in out and "\x1b" not in out
    assert main(["review", str(file), *flags[2:], "--limit", "3"]) == 0
    assert "10 in all. These are the largest 3" in capsys.readouterr().out
    assert main(["review", str(file), "Tea", *flags[2:], "--format", "json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["assortment"]) == 3
    job = tmp_path / "job.toml"
    job.write_text(
        'name = "n"\nsource = "shop.duckdb"\ntable = "sales"\n[review]\nhierarchy = "shelves"\ncategory = "Tea"'
    )
    assert basket.run_job(job)["steps"][0]["summary"]["reviewed"] == ["Tea"]
    assert main(["review", str(file), "Rice"]) == 0
    assert basket.connect(file).review_run(name="n").summary["reviewed"] == ["Tea"]


def test_without_a_catalogue_a_pattern_is_the_category(tables):
    db = basket.connect()
    sales = tables[0].merge(tables[1][["product_id", "product_name"]])
    for wanted in (None, "Sauces"):
        with pytest.raises(basket.InputError, match=r"products.*pattern"):
            db.review(wanted, sales)
    run = db.review("sauce *", sales)
    assert list(run.partners().partner) == ["Pasta no. 0"]
    assert run.tree().branch.nunique() == 4


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"category": "Sauces"}, 'Did you mean "Sauce"'),
        ({"category": "S3"}, 'Review its category, "Sauce"'),
        ({"category": "sales"}, "is the table"),
        ({"category": "Tea", "fee": "Tea"}, "only fees"),
        ({"category": "brand=B0"}, '"brand" is no level. The levels are "subcategory", "category"'),
        ({"level": "aisle"}, '"subcategory", "category"'),
    ],
)
def test_mistakes_get_a_message(tables, flags, message):
    with pytest.raises(basket.InputError, match=message):
        session(*tables).review(**flags)


def test_a_category_goes_before_a_product_or_type_of_its_name_and_the_lines_are_those_mined(tables):
    sales, products = tables
    products = products.replace({"product_name": {"Milk no. 0": "Milk"}, "subcategory": {"Milk kind 1": "Milk"}})
    db = session(sales.rename(columns={"customer_id": "who"}), products)
    db.mine("sales", customer="who", level="category", where="category = 'Milk'", examine="none")
    (found,) = db.review("Milk").categories().to_dict("records")
    assert (found["category"], found["products"]) == ("Milk", 4) and found["buyers"] > 300
    assert found["basket_share"] < 0.5
    assert db.review("subcategory=Milk").summary["reviewed"] == ["subcategory=Milk"]


def test_the_tree_finds_many_families_and_none_where_there_are_none(monkeypatch):
    assert planted_agreement(*shop(1, families=7, products=50, customers=700)) >= 0.9
    assert session(*shop(2, loyalty=0)).review("Sauce").tree().empty
    monkeypatch.setattr(tree, "MOST_PRODUCTS", 16)
    run = session(*shop(0, families=2)).review("Sauce")
    assert sorted(run.tree().buyers) == sorted(run.assortment().buyers.nlargest(16))


def test_a_cheap_favourite_is_no_small_seller(tables):
    sales, products = tables
    orders = sales[sales.product_id.str.match(r"S\d")].order_id.drop_duplicates()
    new = [added(sales, "sachet", orders.iloc[::3], 0.01), added(sales, "rarity", orders.iloc[::100], 0.01)]
    found = session(pd.concat([sales, *new]), listed(products, "sachet", "rarity")).review("Sauce").assortment()
    found = found.set_index("item")
    assert found.baskets.idxmax() == "sachet" and set(found.revenue.nsmallest(2).index) == {"sachet", "rarity"}
    assert list(found.is_small[["sachet", "rarity"]]) == [False, True]


@pytest.mark.parametrize("chosen", [slice(0, None, 3), slice(1, None, 9)])
def test_a_complement_from_the_same_shelf_replaces_nothing(tables, chosen):
    sales, products = tables
    orders = sales[sales.product_id.str.match(r"S\d")].order_id.drop_duplicates().iloc[chosen]
    new = [added(sales, "tahini", orders), added(sales, "lemon juice", orders.iloc[: len(orders) * 3 // 4])]
    products = listed(products.drop(columns="subcategory"), "tahini", "lemon juice")
    run = session(pd.concat([sales, *new]), products).review("Sauce")
    switching = run.switching().set_index(["item", "to_item"])
    for pair in (("tahini", "lemon juice"), ("lemon juice", "tahini")):
        assert switching.shared_buyers[pair] >= 20 and not switching.can_replace[pair]
        assert run.assortment().set_index("item").replacement[pair[0]].startswith("S")


def test_one_of_a_kind_is_counted_in_the_singular(tables, tmp_path, capsys):
    with duckdb.connect(file := tmp_path / "shop.duckdb") as connection:
        connection.from_df(tables[0].merge(tables[1])[["order_id", "product_id", "category"]]).create("lines")
    assert main(["review", str(file), "Sauce"]) == main(["runs", str(file)]) == 0
    assert "1 category, 1 partner, 0 candidates to delist" in " ".join(capsys.readouterr().out.split())
